#include <fmt/format.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <csignal>
#include <fstream>
#include <map>
#include <mutex>
#include <random>
#include <thread>

#include "bench/service/rig.h"
#include "bench/table.h"

namespace overland::bench {
namespace {

constexpr int kSoakClients = 6;
constexpr int kPhases = 10;
constexpr double kFlatWithin = 1.1;

// What a call is for, with how many in a hundred are.
enum class Kind : std::uint8_t { kShort, kLong, kBad, kCancelled, kDeadline, kInterrupted };
constexpr std::array kShares = {72, 2, 8, 6, 6, 6};

struct Known {
  v1::MakePathRequest request;
  std::string path;
};

class Soak {
 public:
  explicit Soak(const Setup& setup)
      : rig_(setup, 2),
        short_(learn(shortened(setup.requests, 300))),
        long_(learn(setup.requests)),
        answered_(setup.calls.value_or(100'000)) {}

  // Returns the server's resident megabytes afterwards. A reload runs beside the calls.
  double run_phase(int phase) {
    const int end = static_cast<int>(answered_.size() * (phase + 1) / kPhases);
    std::atomic<int> next = static_cast<int>(answered_.size() * phase / kPhases);
    rig_.server().signal(SIGHUP);
    {
      std::array<std::jthread, kSoakClients> clients;
      for (std::jthread& client : clients) {
        client = std::jthread([&] {
          for (int call = next++; call < end; call = next++) {
            make_call(call);
          }
        });
      }
    }
    rig_.server().await_log(R"("event":"reloaded")", phase + 1);
    double mapped_pages = 0;
    double resident_pages = 0;
    std::ifstream(fmt::format("/proc/{}/statm", rig_.server().id())) >> mapped_pages >> resident_pages;
    return resident_pages * getpagesize() / (1 << 20);
  }

  // A call that its client gave up on may never have arrived. Every other is logged once, and none twice.
  bool conclude() {
    rig_.server().signal(SIGTERM);
    const int exit_status = rig_.server().wait();
    std::vector<int> logged(answered_.size());
    constexpr std::string_view kMark = R"("plan_id":"soak-)";
    for (const std::string& line : test::lines_of(rig_.server().errors())) {
      if (const std::size_t mark = line.find(kMark); mark != std::string::npos) {
        ++logged.at(std::stoul(line.substr(mark + kMark.size())));
      }
    }
    int miscounted = 0;
    for (std::size_t call = 0; call < logged.size(); ++call) {
      miscounted += logged[call] > 1 || logged[call] < answered_[call] ? 1 : 0;
    }
    for (const auto& [ending, count] : endings_) {
      print_row({fmt::format("Calls that ended `{}`", ending), std::to_string(count)});
    }
    print_row({"Calls not ended exactly once", std::to_string(miscounted)});
    print_row({"Wrong or changed answers", std::to_string(wrong_)});
    print_row({"Exit status after SIGTERM", std::to_string(exit_status)});
    return miscounted == 0 && wrong_ == 0 && exit_status == 0;
  }

 private:
  std::vector<Known> learn(const Requests& requests) const {
    std::vector<Known> known;
    for (const v1::MakePathRequest& request : rig_.with_routes(requests)) {
      known.push_back({request, rig_.plan(request).value().path().SerializeAsString()});
    }
    return known;
  }

  Reply<v1::MakePathResponse> send(Kind kind, v1::MakePathRequest& request, Clock::duration delay) const {
    std::jthread interrupter;
    if (kind == Kind::kBad) {
      request.mutable_search()->set_node_spacing_m(0);
    } else if (kind == Kind::kInterrupted) {
      interrupter = std::jthread([this, id = request.plan_id(), delay] {
        std::this_thread::sleep_for(delay);
        rig_.interrupt(id);
      });
    }
    return rig_.plan(request,
                     {.deadline = kind == Kind::kDeadline ? std::optional(delay) : std::nullopt,
                      .cancel_after = kind == Kind::kCancelled ? std::optional(delay) : std::nullopt});
  }

  void make_call(int call) {
    std::mt19937 random(call);
    const auto kind =
        static_cast<Kind>(std::discrete_distribution<int>(kShares.begin(), kShares.end())(random));
    const std::vector<Known>& choice = kind == Kind::kShort ? short_ : long_;
    const Known& known = choice[random() % choice.size()];
    v1::MakePathRequest request = known.request;
    request.set_plan_id(fmt::format("soak-{}", call));
    const auto reply = send(kind, request, std::chrono::microseconds(random() % 3000));

    const Code code = reply ? Code::kOk : reply.error().code();
    const bool gave_up = (kind == Kind::kCancelled && code == Code::kCancelled) ||
                         (kind == Kind::kDeadline && code == Code::kDeadlineExceeded);
    const bool stopped = kind == Kind::kInterrupted && reply && reply->outcome() == v1::OUTCOME_INTERRUPTED;
    const bool right = kind == Kind::kBad
                           ? code == Code::kInvalidArgument
                           : gave_up || stopped || (reply && reply->path().SerializeAsString() == known.path);
    const std::lock_guard lock(mutex_);
    answered_[call] = gave_up ? 0 : 1;
    ++endings_[reply ? v1::Outcome_Name(reply->outcome()) : std::string(name_of(code))];
    wrong_ += right ? 0 : 1;
  }

  Rig rig_;
  std::vector<Known> short_;
  std::vector<Known> long_;
  std::mutex mutex_;
  std::vector<int> answered_;
  std::map<std::string, int> endings_;
  int wrong_ = 0;
};

}  // namespace

bool soak(const Setup& setup) {
  Soak run(setup);
  const auto began = Clock::now();
  std::vector<double> resident_mb(kPhases);
  for (int phase = 0; phase < kPhases; ++phase) {
    resident_mb[phase] = run.run_phase(phase);
  }
  // The first two tenths fill the caches and each worker's scratch memory.
  const double early_mb = percentile({resident_mb.begin() + 2, resident_mb.begin() + 5}, 50);
  const double late_mb = percentile({resident_mb.end() - 3, resident_mb.end()}, 50);
  print_headings({"Soak", "Result"});
  print_row({fmt::format("Time, with {} reloads", kPhases), figure(ms_since(began) / 1000, 0, "s")});
  print_row({"Resident memory, third to fifth tenths", figure(early_mb, 0, "MB")});
  print_row({"Resident memory, last three tenths", figure(late_mb, 0, "MB")});
  return run.conclude() && late_mb < kFlatWithin * early_mb;
}

}  // namespace overland::bench
