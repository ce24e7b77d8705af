#include "server/http/connection.h"

#include <fmt/format.h>

#include <array>
#include <boost/asio/post.hpp>
#include <boost/asio/ssl/stream.hpp>
#include <boost/asio/steady_timer.hpp>

#include "server/access/tls.h"
#include "server/http/framing.h"

namespace overland {
namespace {

namespace asio = boost::asio;
using Socket = asio::ip::tcp::socket;
using ErrorCode = boost::system::error_code;

// How long a client has to send a request, or to take any of a reply.
constexpr auto kPatience = std::chrono::seconds(60);
// How long a refused client has to finish sending. Closing with bytes unread resets the connection, and the
// client might never see the refusal.
constexpr auto kLinger = std::chrono::seconds(2);
constexpr std::size_t kReadBytes = std::size_t{16} * 1024;

std::string certificate_name(SSL* session) {
  const X509* certificate = SSL_get0_peer_certificate(session);
  return certificate == nullptr ? "" : subject_of(*certificate);
}

// Always has a read pending, which is how it learns that a client has left in mid-call.
class Session final : public Connection, public HttpResponder, public std::enable_shared_from_this<Session> {
 public:
  Session(Socket socket, Shared& shared)
      : running_(asio::prefer(socket.get_executor(), asio::execution::outstanding_work.tracked)),
        socket_(std::move(socket)),
        timer_(socket_.get_executor()),
        shared_(shared) {}

  void start() {
    shared_.open.insert(this);
    ErrorCode ignored;
    socket_.set_option(asio::ip::tcp::no_delay(true), ignored);
    socket_.set_option(asio::socket_base::keep_alive(true), ignored);
    const auto peer = socket_.remote_endpoint(ignored);
    peer_ = fmt::format("http:{}:{}", peer.address().to_string(), peer.port());
    close_after(kPatience);
    if (shared_.tls == nullptr) {
      read();
      return;
    }
    tls_.emplace(socket_, *shared_.tls);
    tls_->async_handshake(asio::ssl::stream_base::server, [self = shared_from_this()](ErrorCode fault) {
      self->certificate_name_ = certificate_name(self->tls_->native_handle());
      fault ? self->close() : self->read();
    });
  }

  bool is_idle() const override { return !answering_; }

  void close() override {
    const auto self = shared_from_this();
    ErrorCode ignored;
    socket_.close(ignored);
    timer_.cancel();
    shared_.open.erase(this);
    shared_.body_budget_bytes += std::exchange(reserved_bytes_, 0);
    if (cancel_) {
      std::exchange(cancel_, nullptr)();
    }
  }

  void respond(HttpResponse response) override {
    on_own_thread([this, response = std::move(response)]() mutable {
      keep_alive_ = keep_alive_ && !shared_.closing;
      writer_ = ResponseWriter::whole(std::move(response), keep_alive_, head_only_);
      write([this](bool) { end_answer(); });
    });
  }

  void send_line(Payload line, std::function<void(bool)> done) override {
    on_own_thread([this, line = std::move(line), done = std::move(done)]() mutable {
      write_line(std::move(line), false, done);
    });
  }

  void end_lines(std::string last) override {
    on_own_thread(
        [this, last = std::move(last)] { write_line({last}, true, [this](bool) { end_answer(); }); });
  }

  void on_close(std::function<void()> cancel) override { cancel_ = std::move(cancel); }

 private:
  void on_own_thread(std::function<void()> task) {
    asio::post(socket_.get_executor(), [self = shared_from_this(), task = std::move(task)] { task(); });
  }

  void close_after(std::chrono::steady_clock::duration time) {
    if (socket_.is_open()) {
      timer_.expires_after(time);
      timer_.async_wait([self = shared_from_this()](ErrorCode fault) {
        if (!fault && self->timer_.expiry() <= std::chrono::steady_clock::now()) {
          self->close();
        }
      });
    }
  }

  void stop_timing_the_client() { timer_.expires_at(std::chrono::steady_clock::time_point::max()); }

  void read() {
    const std::function<void(ErrorCode, std::size_t)> on_read = [self = shared_from_this()](
                                                                    ErrorCode fault, std::size_t size) {
      if (fault || !self->socket_.is_open()) {
        self->close();
        return;
      }
      self->take({self->incoming_.data(), size});
      self->read();
    };
    tls_ ? tls_->async_read_some(asio::buffer(incoming_), on_read)
         : socket_.async_read_some(asio::buffer(incoming_), on_read);
  }

  void take(std::string_view bytes) {
    if (refused_) {
      return;
    }
    reader_.append(bytes);
    if (!answering_) {
      parse();
    } else if (reader_.unparsed_bytes() > kMaxPipelinedBytes) {
      close();
    }
  }

  void parse() try {
    if (!screened_ && reader_.read_head()) {
      screened_ = true;
      screen();
    }
    if (screened_ && !answering_ && reader_.read_body()) {
      begin_answer();
      shared_.router.route(std::move(reader_.request()), shared_from_this());
    }
  } catch (const Refused& refused) {
    refuse(error_response(refused.status()));
  }

  void screen() {
    HttpRequest& request = reader_.request();
    request.peer = peer_;
    request.certificate_name = certificate_name_;
    if (auto refusal = shared_.router.screen(request)) {
      refuse(*std::move(refusal));
      return;
    }
    // Small bodies are not counted, so that Interrupt gets through whatever else is being sent.
    if (const std::size_t bytes = reader_.most_body_bytes(); bytes > kReadBytes) {
      if (bytes > shared_.body_budget_bytes) {
        throw Refused(Code::kResourceExhausted, "too many large requests are being sent; try again shortly");
      }
      shared_.body_budget_bytes -= reserved_bytes_ = bytes;
    }
    if (reader_.awaits_continue()) {
      answering_ = true;
      writer_ = ResponseWriter::go_ahead();
      write([this](bool) { await_request(); });
    }
  }

  void refuse(HttpResponse response) {
    begin_answer();
    refused_ = true;
    keep_alive_ = false;
    respond(std::move(response));
  }

  void begin_answer() {
    answering_ = true;
    keep_alive_ = reader_.keeps_alive();
    head_only_ = reader_.request().method == "HEAD";
    writer_.reset();
    shared_.body_budget_bytes += std::exchange(reserved_bytes_, 0);
    stop_timing_the_client();
  }

  void end_answer() {
    cancel_ = nullptr;
    if (shared_.closing) {
      close();
    } else if (keep_alive_) {
      screened_ = false;
      reader_.next();
      await_request();
    } else {
      refused_ = true;
      ErrorCode ignored;
      socket_.shutdown(Socket::shutdown_send, ignored);
      close_after(kLinger);
    }
  }

  void await_request() {
    answering_ = false;
    if (socket_.is_open()) {
      close_after(kPatience);
      parse();
    }
  }

  void write_line(Payload line, bool is_last, std::function<void(bool)> done) {
    if (!writer_) {
      writer_ = ResponseWriter::lines(keep_alive_);
    }
    writer_->add_body(std::move(line), is_last);
    write(std::move(done));
  }

  // Sends all that the writer holds. The client's time to take it starts again whenever it takes some.
  void write(std::function<void(bool)> done) {
    if (!socket_.is_open()) {
      writer_.reset();
    }
    const ResponseWriter::Buffers unsent = writer_ ? writer_->unsent() : ResponseWriter::Buffers();
    if (unsent.empty()) {
      stop_timing_the_client();
      done(socket_.is_open());
      return;
    }
    close_after(kPatience);
    const std::function<void(ErrorCode, std::size_t)> on_written =
        [self = shared_from_this(), done = std::move(done)](ErrorCode fault, std::size_t size) {
          fault ? self->close() : self->writer_->consume(size);
          self->write(done);
        };
    tls_ ? tls_->async_write_some(unsent, on_written) : socket_.async_write_some(unsent, on_written);
  }

  asio::any_io_executor running_;  // Keeps the HTTP thread going for as long as a worker may still answer.
  Socket socket_;
  std::optional<asio::ssl::stream<Socket&>> tls_;
  asio::steady_timer timer_;
  Shared& shared_;
  std::string peer_;
  std::string certificate_name_;

  std::array<char, kReadBytes> incoming_{};
  RequestReader reader_;
  std::size_t reserved_bytes_ = 0;
  bool screened_ = false;
  bool refused_ = false;  // Whatever else it sends is dropped.

  bool answering_ = false;
  bool keep_alive_ = false;
  bool head_only_ = false;
  std::optional<ResponseWriter> writer_;
  std::function<void()> cancel_;
};

}  // namespace

void Connection::serve(Socket socket, Shared& shared) {
  std::make_shared<Session>(std::move(socket), shared)->start();
}

}  // namespace overland
