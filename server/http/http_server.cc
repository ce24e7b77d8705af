#include "server/http/http_server.h"

#include <fmt/format.h>

#include <algorithm>
#include <thread>

#include "engine/dispatch/dispatcher.h"
#include "server/http/connection.h"

// These come after <utility>, which Boost 1.74 needs and forgets.
#include <boost/asio/io_context.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/steady_timer.hpp>

namespace overland {
namespace {

namespace asio = boost::asio;
using asio::ip::tcp;
using ErrorCode = boost::system::error_code;

constexpr std::size_t kMaxConnections = 4096;
constexpr auto kPause = std::chrono::milliseconds(10);
constexpr auto kFlushTime = std::chrono::seconds(1);

std::unique_ptr<asio::ssl::context> make_tls_context(const Tls& tls) {
  if (tls.certificate.empty()) {
    return nullptr;
  }
  auto context = std::make_unique<asio::ssl::context>(asio::ssl::context::tls_server);
  SSL_CTX_set_min_proto_version(context->native_handle(), TLS1_2_VERSION);
  context->use_certificate_chain(asio::buffer(tls.certificate));
  context->use_private_key(asio::buffer(tls.key), asio::ssl::context::pem);
  if (!tls.authority.empty()) {
    context->add_certificate_authority(asio::buffer(tls.authority));
    context->set_verify_mode(asio::ssl::verify_peer | asio::ssl::verify_fail_if_no_peer_cert);
    // Without a name for its sessions, OpenSSL turns away a verified client that resumes one.
    constexpr std::array<unsigned char, 1> kSessionName = {1};
    SSL_CTX_set_session_id_context(context->native_handle(), kSessionName.data(), kSessionName.size());
  }
  return context;
}

}  // namespace

class HttpServer::Listener {
 public:
  Listener(Dispatcher& dispatcher, const Monitor& monitor, const HttpOptions& options, const Address& address)
      : tls_(make_tls_context(options.tls)),
        shared_{.router = Router(dispatcher, monitor, options),
                .tls = tls_.get(),
                .body_budget_bytes =
                    std::max(dispatcher.engine().memory().shares().requests_bytes / 4, kMaxRequestBytes)},
        acceptor_(io_, {asio::ip::make_address(address.host), static_cast<std::uint16_t>(address.port)}),
        port_(acceptor_.local_endpoint().port()) {
    accept();
    thread_ = std::jthread([this] { io_.run(); });
  }

  ~Listener() {
    asio::post(io_, [this] {
      shared_.closing = true;
      acceptor_.close();
      wind_down(std::chrono::steady_clock::now() + kFlushTime);
    });
  }

  int port() const { return port_; }

 private:
  void accept() {
    acceptor_.async_accept([this](ErrorCode fault, tcp::socket socket) {
      if (shared_.closing) {
        return;
      }
      if (!fault && shared_.open.size() < kMaxConnections) {
        Connection::serve(std::move(socket), shared_);
      }
      // A fault, such as running out of descriptors, would only repeat at once.
      timer_.expires_after(fault ? kPause : std::chrono::milliseconds(0));
      timer_.async_wait([this](ErrorCode /*cancelled*/) { accept(); });
    });
  }

  // The thread ends by itself when the last connection has gone.
  void wind_down(std::chrono::steady_clock::time_point deadline) {
    for (Connection* connection : std::set(shared_.open)) {
      if (connection->is_idle() || std::chrono::steady_clock::now() >= deadline) {
        connection->close();
      }
    }
    if (!shared_.open.empty()) {
      timer_.expires_after(kPause);
      timer_.async_wait([this, deadline](ErrorCode /*cancelled*/) { wind_down(deadline); });
    }
  }

  std::unique_ptr<asio::ssl::context> tls_;
  Connection::Shared shared_;
  asio::io_context io_;
  tcp::acceptor acceptor_;
  int port_;
  asio::steady_timer timer_{io_};
  std::jthread thread_;
};

Expected<std::unique_ptr<HttpServer>> HttpServer::start(Dispatcher& dispatcher, const Monitor& monitor,
                                                        const HttpOptions& options) try {
  Expected<Address> address = resolve(options.address);
  if (!address) {
    return tl::unexpected(address.error());
  }
  auto listener = std::make_unique<Listener>(dispatcher, monitor, options, *address);
  address->port = listener->port();
  return std::unique_ptr<HttpServer>(new HttpServer(std::move(listener), *address));
} catch (const boost::system::system_error& fault) {
  return bad_input(fmt::format("cannot listen on {}: {}; give another address with --http",
                               options.address.text(), fault.code().message()));
}

HttpServer::HttpServer(std::unique_ptr<Listener> listener, Address address)
    : listener_(std::move(listener)), address_(std::move(address)) {}

HttpServer::~HttpServer() = default;

}  // namespace overland
