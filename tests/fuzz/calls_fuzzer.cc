// Any call of the service, planner and all. An input is the method's name, a space, and its request as JSON.
#include <chrono>
#include <future>

#include "engine/calls/methods.h"
#include "engine/dispatch/dispatcher.h"
#include "tests/fuzz/fuzzing.h"

using namespace overland;
using namespace overland::test;

namespace {

// Then the call is cancelled. One that does not stop shows as a timeout.
constexpr auto kPatience = std::chrono::milliseconds(500);

class Listener : public Replier {
 public:
  std::future<Status> ended() { return status_.get_future(); }

 private:
  void send(Payload message, bool /*more*/, std::function<void(bool)> done) override {
    require_finite(message.bytes);
    done(true);
  }
  void finish(const Status& status, Payload response) override {
    require_finite(response.bytes);
    std::promise(std::move(status_)).set_value(status);
  }
  static void require_finite(std::string_view json) {
    require(json.find(":\"NaN\"") == std::string_view::npos, "no number of a response is NaN");
  }

  std::promise<Status> status_;
};

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static Engine engine(Worlds::load({}).value());
  static Dispatcher dispatcher(engine, {});
  const std::string_view input = text_of(data, size);
  const std::string_view name = input.substr(0, input.find(' '));
  const Method* method = find_method(name);
  if (method == nullptr) {
    return -1;
  }
  Listener listener;
  std::future<Status> ended = listener.ended();
  const auto call =
      dispatcher.start(*method, input.substr(name.size()), {.encoding = Encoding::kJson}, listener);
  if (ended.wait_for(kPatience) == std::future_status::timeout) {
    call->cancel();
  }
  const Status status = ended.get();
  require(status.code() != Code::kInternal, "no request causes an internal error", status.message());
  return 0;
}
