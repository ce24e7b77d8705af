#include "cli/backend.h"
#include "cli/command.h"
#include "cli/output.h"

namespace overland {
namespace {

constexpr auto kDefaultTimeout = std::chrono::seconds(3);

class HealthCommand : public Command {
 public:
  About about() const override {
    return {"health", "Exit with 0 if a server is serving, else 1",
            "  overland health --server localhost:50051"};
  }

  void declare(Flags& flags) override {
    server_.declare(flags, "The server to ask (default: 127.0.0.1:50051)");
  }

  int run() override {
    GrpcClientOptions options = server_.options();
    options.timeout = options.timeout.value_or(kDefaultTimeout);
    const Status status = check_health(options);
    print(status.ok() ? "serving\n" : "not serving: " + printable(status.message()) + '\n');
    return status.ok() ? kExitDone : kExitNegative;
  }

 private:
  ServerFlags server_;
};

}  // namespace

std::unique_ptr<Command> make_health_command() { return std::make_unique<HealthCommand>(); }

}  // namespace overland
