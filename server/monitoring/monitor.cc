#include "server/monitoring/monitor.h"

#include <prometheus/counter.h>
#include <prometheus/gauge.h>
#include <prometheus/histogram.h>
#include <prometheus/registry.h>
#include <prometheus/text_serializer.h>

#include <map>

#include "engine/calls/methods.h"
#include "engine/dispatch/dispatcher.h"
#include "engine/memory/machine.h"
#include "server/monitoring/log.h"

namespace overland {
namespace {

using prometheus::Counter;
using prometheus::Family;
using prometheus::Histogram;

double to_seconds(std::chrono::steady_clock::duration time) {
  return std::chrono::duration<double>(time).count();
}

// Read at the moment of asking, so nothing need keep them up to date.
std::vector<prometheus::MetricFamily> collect_readings(Dispatcher& dispatcher) {
  prometheus::Registry registry;
  const auto family = [&](const char* name, const char* help) -> auto& {
    return prometheus::BuildGauge().Name(name).Help(help).Register(registry);
  };
  const auto gauge = [&](const char* name, const char* help, auto value) {
    family(name, help).Add({}).Set(static_cast<double>(value));
  };
  const SchedulerLoad load = dispatcher.scheduler().load();
  gauge("overland_workers", "Jobs that can run at once.", dispatcher.options().workers);
  gauge("overland_jobs_running", "Jobs that hold a worker.", load.running);
  gauge("overland_jobs_waiting", "Jobs queued or paused.", load.waiting);
  gauge("overland_calls_live", "Calls that have arrived and not ended.", dispatcher.live_calls());
  gauge("overland_elevation_cache_bytes", "Elevation held in memory.",
        dispatcher.engine().worlds().elevation_cache_bytes_held());
  gauge("overland_unread_reply_bytes", "Replies that wait for their clients.",
        dispatcher.engine().memory().unread_reply_bytes());
  prometheus::BuildCounter()
      .Name("overland_log_lines_dropped_total")
      .Help("Log lines dropped because nothing read them.")
      .Register(registry)
      .Add({})
      .Increment(static_cast<double>(dropped_log_lines()));
  gauge("process_resident_memory_bytes", "Memory that the process holds.", resident_memory_bytes());
  auto& worlds = family("overland_world_info", "The version of each world being served.");
  for (const Worlds::Pinned& served : dispatcher.engine().worlds().all()) {
    worlds.Add({{"world", served->name}, {"version", served->world->version()}}).Set(1);
  }
  return registry.Collect();
}

}  // namespace

struct Monitor::Families {
  // Finding a series by its labels costs more than counting, so those of every call are found once.
  struct Series {
    Counter& succeeded;
    Histogram& duration;
    Histogram& queued;
  };

  Family<Counter>& counters(const char* name, const char* help) {
    return prometheus::BuildCounter().Name(name).Help(help).Register(registry);
  }
  Family<Histogram>& histograms(const char* name, const char* help) {
    return prometheus::BuildHistogram().Name(name).Help(help).Register(registry);
  }

  prometheus::Registry registry;
  Family<Counter>& calls = counters("overland_calls_total", "Calls that have ended.");
  Family<Counter>& outcomes = counters("overland_plans_total", "Single plans, by outcome.");
  Family<Counter>& reloads = counters("overland_reloads_total", "Reloads of the worlds.");
  Family<Histogram>& durations = histograms("overland_call_seconds", "From a call's arrival to its end.");
  Family<Histogram>& waits = histograms("overland_queue_seconds", "From a call's arrival to its first job.");
  std::map<std::string_view, Series> by_method;
};

Monitor::Monitor() : families_(std::make_unique<Families>()) {
  const Histogram::BucketBoundaries seconds = {0.0001, 0.0003, 0.001, 0.003, 0.01, 0.03,
                                               0.1,    0.3,    1,     3,     10,   30};
  for (const Method& method : methods()) {
    const std::string name(method.name);
    families_->by_method.emplace(
        method.name, Families::Series{.succeeded = families_->calls.Add({{"method", name}, {"code", "OK"}}),
                                      .duration = families_->durations.Add({{"method", name}}, seconds),
                                      .queued = families_->waits.Add({{"method", name}}, seconds)});
  }
  families_->reloads.Add({{"result", "ok"}});
  families_->reloads.Add({{"result", "failed"}});
}

Monitor::~Monitor() = default;

void Monitor::count_call(const CallRecord& call) {
  const Families::Series& series = families_->by_method.at(call.method);
  series.duration.Observe(to_seconds(call.total));
  series.queued.Observe(to_seconds(call.queued));
  if (call.status.ok()) {
    series.succeeded.Increment();
  } else {
    families_->calls
        .Add({{"method", std::string(call.method)}, {"code", std::string(name_of(call.status.code()))}})
        .Increment();
  }
  if (!call.outcome.empty()) {
    families_->outcomes.Add({{"outcome", call.outcome}}).Increment();
  }
}

void Monitor::count_reload(bool succeeded) {
  families_->reloads.Add({{"result", succeeded ? "ok" : "failed"}}).Increment();
}

std::string Monitor::report(Dispatcher& dispatcher) const {
  const prometheus::TextSerializer text;
  return text.Serialize(families_->registry.Collect()) + text.Serialize(collect_readings(dispatcher));
}

}  // namespace overland
