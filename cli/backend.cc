#include "cli/backend.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.h"
#include "cli/output.h"
#include "engine/dispatch/dispatcher.h"
#include "engine/memory/machine.h"

namespace overland {
namespace {

void print_warnings(const WorldReport& report) {
  for (const std::string& warning : report.warnings) {
    fmt::print(stderr, "warning: {}\n", printable(warning));
  }
  const auto assumed =
      std::ranges::find(report.elevation, true, &ElevationFileReport::vertical_datum_assumed);
  if (assumed != report.elevation.end()) {
    fmt::print(stderr, "note: {} declares no vertical datum, so its heights are taken to be above {}\n",
               printable(assumed->path), assumed->vertical_datum);
  }
}

}  // namespace

void ServerFlags::declare(Flags& flags, const std::string& server_help) {
  flags.group("Server");
  flags.one("server", "HOST:PORT", server_help,
            [this](auto& text) { server_ = or_throw(Address::parse(text)); });
  flags
      .one("token", "TOKEN", "A bearer token; better given as OVERLAND_TOKEN",
           [this](auto& text) {
             token_ = trimmed(text);
             if (!std::ranges::all_of(token_, [](char c) { return c > ' ' && c <= '~'; })) {
               fail_usage("give the token alone, without its holder's name or any space");
             }
           })
      .from_environment = true;
  flags.toggle("tls", "Connect by TLS, trusting the system's authorities", tls_);
  flags.path("tls-ca", "FILE", "Connect by TLS, trusting this authority", tls_files_.authority);
  flags.path("tls-cert", "FILE", "This client's certificate, for mutual TLS", tls_files_.certificate);
  flags.path("tls-key", "FILE", "Its private key", tls_files_.key);
  flags.number("timeout", "SECONDS", "Give up on a call after this long", timeout_s_, 0.001, 1e6);
}

bool ServerFlags::has_details() const {
  return tls_ || timeout_s_ || !tls_files_.authority.empty() || !tls_files_.certificate.empty() ||
         !tls_files_.key.empty();
}

GrpcClientOptions ServerFlags::options() const {
  GrpcClientOptions options{.server = server_.value_or(*Address::parse(kDefaultListenAddress)),
                            .token = token_};
  if (Tls tls = or_throw(Tls::read(tls_files_)); tls_ || !tls.authority.empty() || !tls.certificate.empty()) {
    options.tls = std::move(tls);
  }
  if (timeout_s_) {
    options.timeout =
        std::chrono::round<std::chrono::microseconds>(std::chrono::duration<double>(*timeout_s_));
  }
  return options;
}

Backend::Backend() = default;

Backend::~Backend() = default;

void Backend::declare(Flags& flags) {
  flags.whole_number("threads", "N", "Plans to make at once (default: one for each core)", threads_, 1, 1024);
  world_flags_.declare(flags);
  server_flags_.declare(flags, "Call this server, and load no world here");
  flags.text("world-name", "NAME", "Which of the server's worlds (default: its first)", world_name_);
}

int Backend::threads() const { return threads_.value_or(available_cores()); }

Client& Backend::client(bool quiet) {
  if (client_) {
    return *client_;
  }
  if (server_flags_.has_server()) {
    if (world_flags_.any_given()) {
      fail_usage(
          "--server plans on that server's worlds; leave out --world, --dem and the like, and choose with "
          "--world-name");
    }
    client_ = make_grpc_client(server_flags_.options());
    return *client_;
  }
  if (server_flags_.has_details()) {
    fail_usage("--timeout and the TLS flags are for a server; give --server too");
  }
  const std::size_t memory_mb = available_memory_mb();
  std::unique_ptr<Worlds> worlds = world_flags_.load(std::min(kDefaultElevationCacheMb, memory_mb / 4));
  if (!quiet) {
    print_warnings(worlds->find(world_name_)->world->report());
  }
  const auto memory = share_memory(
      memory_mb, resident_memory_bytes() / kBytesPerMb + worlds->elevation_cache_mb(), threads());
  if (!memory) {
    fail_usage(
        fmt::format("this machine's {} MB of memory are too few for these worlds and {} threads; give fewer "
                    "--threads or a smaller --elevation-cache-mb",
                    memory_mb, threads()));
  }
  engine_ = std::make_unique<Engine>(std::move(worlds), *memory);
  dispatcher_ = std::make_unique<Dispatcher>(*engine_, DispatcherOptions{.workers = threads()});
  client_ = make_local_client(*dispatcher_);
  return *client_;
}

}  // namespace overland
