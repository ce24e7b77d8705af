#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <string_view>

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

// All that comes before the body.
std::string response_head(const HttpResponse& response, bool keep_alive);

// Frames a response of JSON lines: in chunks on a connection that is kept, and otherwise ended by closing it.
class LineFraming {
 public:
  explicit LineFraming(bool keep_alive) : keep_alive_(keep_alive) {}

  std::string frame(std::string_view lines);
  std::string frame_last(std::string_view lines);

 private:
  bool keep_alive_;
  bool head_sent_ = false;
};

}  // namespace overland
