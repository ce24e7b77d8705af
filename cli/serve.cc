#include <unistd.h>

#include <algorithm>
#include <thread>

#include "cli/backend.h"
#include "cli/command.h"
#include "cli/signals.h"
#include "cli/world_flags.h"
#include "engine/dispatch/dispatcher.h"
#include "engine/memory/machine.h"
#include "server/grpc/grpc_server.h"
#include "server/http/http_server.h"
#include "server/map/map_pages.h"
#include "server/monitoring/log.h"
#include "server/monitoring/monitor.h"

namespace overland {
namespace {

constexpr double kDefaultDrainS = 8;  // Docker kills a container 10 seconds after asking it to stop.
constexpr std::size_t kMaxFilesLogged = 20;

void log_world(const ServedWorld& served) {
  const WorldReport& report = served.world->report();
  LogLine(LogLevel::kInfo, "world")
      .with("name", served.name)
      .with("version", served.world->version())
      .with("elevation_files", static_cast<double>(report.elevation.size()))
      .with("features", static_cast<double>(served.world->features().all().size()))
      .write();
  for (std::size_t i = 0; i < std::min(report.elevation.size(), kMaxFilesLogged); ++i) {
    const ElevationFileReport& file = report.elevation[i];
    LogLine(LogLevel::kInfo, "elevation")
        .with("world", served.name)
        .with("file", file.path)
        .with("vertical_datum", file.vertical_datum + (file.vertical_datum_assumed ? " (assumed)" : ""))
        .write();
  }
  for (const LeftOutReport& features : report.left_out) {
    LogLine(LogLevel::kInfo, "left_out")
        .with("world", served.name)
        .with("file", features.path)
        .with("count", static_cast<double>(features.count))
        .with("reason", features.reason)
        .write();
  }
  for (const std::string& warning : report.warnings) {
    LogLine(LogLevel::kWarning, "data").with("world", served.name).with("message", warning).write();
  }
}

void log_worlds(const Worlds& worlds) {
  for (const Worlds::Pinned& served : worlds.all()) {
    log_world(*served);
  }
}

void reload_on_hangups(Engine& engine, Monitor& monitor) {
  while (wait_for_reload()) {
    const std::vector<Error> errors = engine.reload();
    monitor.count_reload(errors.empty());
    log_worlds(engine.worlds());
    for (const Error& error : errors) {
      LogLine(LogLevel::kError, "reload_failed").with("message", error.message).write();
    }
    LogLine(LogLevel::kInfo, "reloaded").with("failures", static_cast<double>(errors.size())).write();
  }
}

// Flushes the log however the command ends, and so before main() prints an error.
struct LogFlusher {
  ~LogFlusher() { flush_log(); }
};

class ServeCommand : public Command {
 public:
  About about() const override {
    return {"serve", "Answer calls over gRPC, and over HTTP if asked",
            "  overland serve\n"
            "  overland serve --dem srtm/ --features andorra.osm.pbf --http 8080\n"
            "  OVERLAND_THREADS=8 overland serve --config server.toml"};
  }

  void declare(Flags& flags) override {
    flags.one("listen", "HOST:PORT", "Where to serve gRPC (default: 127.0.0.1:50051)",
              [this](auto& text) { listen_ = or_throw(Address::parse(text)); });
    flags.one("http", "HOST:PORT", "Where to serve HTTP (default: nowhere)",
              [this](auto& text) { http_ = or_throw(Address::parse(text)); });
    flags.whole_number("threads", "N", "Plans to make at once (default: one for each core)", threads_, 1,
                       1024);
    flags.whole_number("queue", "N", "Calls that may wait (default: 10000)", queue_, 0, 1'000'000);
    flags.whole_number("memory-mb", "MB", "Memory to stay within (default: 3/4 of what there is)", memory_mb_,
                       1, 1 << 30);
    flags.many("prepare", "PROFILE", "Prepare this profile's guide at once, not when it is first in use",
               [this](auto& name) { prepared_.push_back(name); });
    flags.number("drain-seconds", "S", "How long calls may finish after SIGTERM (default: 8)", drain_s_, 0,
                 86'400);
    flags.choice("log-level", {"info", "warning", "error"}, "The least to log (default: info)", log_level_);
    flags.choice("log-format", {"json", "text"}, "Default: text at a terminal, else json", log_format_);
    world_flags_.declare(flags);
    flags.group("Security");
    flags.path("tls-cert", "FILE", "The server's certificate, for gRPC and HTTP alike",
               tls_files_.certificate);
    flags.path("tls-key", "FILE", "Its private key", tls_files_.key);
    flags.path("tls-client-ca", "FILE", "Demand client certificates signed by this authority",
               tls_files_.authority);
    flags.path("tokens", "FILE", "Demand a bearer token; each line is a name and a token", tokens_);
    flags.many("http-host", "NAME", "A DNS name by which browsers may reach a server with no TLS or tokens",
               [this](auto& name) { http_hosts_.push_back(name); });
    flags.allow_configuration();
  }

  int run() override {
    keep_little_free_memory();
    catch_signals();
    start_log();
    const LogFlusher flusher;
    if (!tls_files_.authority.empty() && tls_files_.certificate.empty()) {
      fail_usage("--tls-client-ca needs TLS; give --tls-cert and --tls-key too");
    }
    const Tls tls = or_throw(Tls::read(tls_files_));
    const Tokens tokens = tokens_.empty() ? Tokens() : or_throw(Tokens::read(tokens_));
    const std::size_t budget_mb = memory_mb_ ? *memory_mb_ : available_memory_mb() / 4 * 3;
    std::unique_ptr<Worlds> worlds = world_flags_.load(std::min(kDefaultElevationCacheMb, budget_mb / 8 + 1));
    log_worlds(*worlds);

    return_free_memory();
    const std::size_t taken_mb = resident_memory_bytes() / kBytesPerMb + worlds->elevation_cache_mb();
    const int workers = threads_.value_or(available_cores());
    Engine engine(std::move(worlds), or_throw(share_memory(budget_mb, taken_mb, workers)));
    engine.prepare(prepared_);
    Monitor monitor;
    Dispatcher dispatcher(engine, {.workers = workers,
                                   .queue = queue_ ? *queue_ : kDefaultQueue,
                                   .on_call_ended = [&monitor](const CallRecord& call) {
                                     monitor.count_call(call);
                                     log_call(call);
                                   }});
    serve(dispatcher, monitor, tls, tokens);
    LogLine(LogLevel::kInfo, "stopped").write();
    return kExitDone;
  }

 private:
  void start_log() const {
    const bool text = log_format_.empty() ? isatty(STDERR_FILENO) != 0 : log_format_ == "text";
    const LogLevel above_info = log_level_ == "warning" ? LogLevel::kWarning : LogLevel::kError;
    configure_log(log_level_ == "info" ? LogLevel::kInfo : above_info,
                  text ? LogFormat::kText : LogFormat::kJson);
    adopt_library_logs();
  }

  void serve(Dispatcher& dispatcher, Monitor& monitor, const Tls& tls, const Tokens& tokens) const {
    stop_gracefully_from_now();
    const auto http = http_ ? or_throw(HttpServer::start(dispatcher, monitor,
                                                         {*http_, tls, tokens, map_pages(), http_hosts_}))
                            : nullptr;
    const auto grpc = or_throw(GrpcServer::start(dispatcher, listen_, tls, tokens));
    const bool exposed = !grpc->address().is_loopback() || (http && !http->address().is_loopback());
    if (exposed && tokens.empty() && tls.authority.empty()) {
      LogLine(LogLevel::kWarning, "open")
          .with("message", "anyone who can reach this server may call it; see --tokens")
          .write();
    }
    const std::string scheme = tls.certificate.empty() ? "http://" : "https://";
    const MemoryShares& memory = dispatcher.engine().memory().shares();
    const std::size_t plan_mb = memory.plan_bytes / kBytesPerMb;
    LogLine(LogLevel::kInfo, "serving")
        .with("grpc", grpc->address().text())
        .with("http", http ? scheme + http->address().text() : "")
        .with("threads", dispatcher.options().workers)
        .with("long_plans", memory.long_plans)
        .with("plan_mb", static_cast<double>(plan_mb))
        .write();

    const std::jthread reloader([&] { reload_on_hangups(dispatcher.engine(), monitor); });
    wait_for_stop();
    grpc->report_draining();
    LogLine(LogLevel::kInfo, "draining").with("calls", static_cast<double>(dispatcher.live_calls())).write();
    dispatcher.drain(std::chrono::round<std::chrono::milliseconds>(
        std::chrono::duration<double>(drain_s_.value_or(kDefaultDrainS))));
  }

  WorldFlags world_flags_;
  Address listen_ = *Address::parse(kDefaultListenAddress);
  std::optional<Address> http_;
  std::optional<int> threads_;
  std::optional<int> queue_;
  std::optional<int> memory_mb_;
  std::optional<double> drain_s_;
  std::string log_level_ = "info";
  std::string log_format_;
  TlsFiles tls_files_;
  Flags::Path tokens_;
  std::vector<std::string> http_hosts_;
  std::vector<std::string> prepared_;
};

}  // namespace

std::unique_ptr<Command> make_serve_command() { return std::make_unique<ServeCommand>(); }

}  // namespace overland
