#pragma once

#include <boost/asio/buffer.hpp>
#include <cstddef>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "server/http/exchange.h"

namespace overland {

// HTTP/1.1 as bytes, through Boost.Beast. Nothing here touches a socket.

// How much of its next requests a client may send while one is being answered.
constexpr std::size_t kMaxPipelinedBytes = std::size_t{256} * 1024;

// Parses the requests of one connection, each in two steps, so that one can be refused before its body is
// read. Both steps return false while they need more bytes, and throw Refused at bad or oversized input.
class RequestReader {
 public:
  RequestReader();
  ~RequestReader();

  void append(std::string_view bytes) { unparsed_ += bytes; }
  std::size_t unparsed_bytes() const { return unparsed_.size(); }

  bool read_head();
  bool read_body();
  void next();

  HttpRequest& request() { return request_; }

  // Of a request whose head has been read.
  std::size_t most_body_bytes() const;
  bool awaits_continue() const;
  bool keeps_alive() const { return keeps_alive_; }

 private:
  struct Parser;
  void feed();

  std::unique_ptr<Parser> parser_;
  std::string unparsed_;
  HttpRequest request_;
  bool keeps_alive_ = false;
};

// Serializes one response, without copying its body.
class ResponseWriter {
 public:
  using Buffers = std::vector<boost::asio::const_buffer>;

  // 100 Continue, for a client that waits for it before sending a body.
  static ResponseWriter go_ahead();
  // With `head_only`, the body is announced and not sent.
  static ResponseWriter whole(HttpResponse response, bool keep_alive, bool head_only);
  // JSON lines, which are given to add_body(). They go in chunks on a connection that is kept alive.
  // Otherwise closing the connection ends them.
  static ResponseWriter lines(bool keep_alive);

  ResponseWriter(ResponseWriter&& other) noexcept;
  ResponseWriter& operator=(ResponseWriter&& other) noexcept;
  ~ResponseWriter();

  // Call it only once the part before has been sent.
  void add_body(Payload part, bool is_last);

  // What to send next. Empty once all that was given has been sent, which also frees it.
  Buffers unsent();
  void consume(std::size_t sent_bytes);

 private:
  struct Serializer;
  ResponseWriter();

  std::unique_ptr<Serializer> serializer_;
};

}  // namespace overland
