#include "server/http/framing.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

// Boost 1.74 needs <utility> first.
#include <boost/beast/http/parser.hpp>
#include <boost/beast/http/status.hpp>
#include <boost/beast/http/string_body.hpp>

#include "engine/validation/limits.h"

namespace overland {
namespace {

namespace http = boost::beast::http;

constexpr std::uint32_t kMaxHeadBytes = 16 * 1024;

std::string to_string(boost::beast::string_view text) { return {text.data(), text.size()}; }

std::string head_of(const HttpResponse& response, bool keep_alive, std::string_view framing) {
  std::string head =
      fmt::format("HTTP/1.1 {} {}\r\nContent-Type: {}\r\nX-Content-Type-Options: nosniff\r\n{}{}",
                  response.status, to_string(http::obsolete_reason(http::int_to_status(response.status))),
                  response.content_type, keep_alive ? "" : "Connection: close\r\n", framing);
  for (const auto& [name, value] : response.headers) {
    head += fmt::format("{}: {}\r\n", name, value);
  }
  return head + "\r\n";
}

}  // namespace

struct RequestReader::Parser : http::request_parser<http::string_body> {
  Parser() {
    header_limit(kMaxHeadBytes);
    body_limit(kMaxRequestBytes);
  }
};

RequestReader::RequestReader() : parser_(std::make_unique<Parser>()) {}

RequestReader::~RequestReader() = default;

void RequestReader::feed() {
  if (unparsed_.empty() || parser_->is_done()) {
    return;
  }
  boost::system::error_code fault;
  unparsed_.erase(0, parser_->put(boost::asio::buffer(unparsed_), fault));
  const bool announces_too_much =
      !fault && parser_->is_header_done() && parser_->content_length().value_or(0) > kMaxRequestBytes;
  if (fault == http::error::body_limit || announces_too_much) {
    throw Refused(Code::kResourceExhausted,
                  fmt::format("the request is over the limit of {} MB", kMaxRequestBytes / kBytesPerMb));
  }
  if (fault && (fault != http::error::need_more || unparsed_.size() > kMaxHeadBytes)) {
    throw Refused(Code::kInvalidArgument, "not an HTTP/1.1 request that can be read: " + fault.message());
  }
}

bool RequestReader::read_head() {
  feed();
  if (!parser_->is_header_done()) {
    return false;
  }
  const auto& head = parser_->get();
  const std::string target = to_string(head.target());
  const std::size_t mark = target.find('?');
  request_.method = to_string(head.method_string());
  request_.path = target.substr(0, mark);
  request_.query = mark == std::string::npos ? "" : target.substr(mark + 1);
  for (const auto& field : head) {
    std::string name = to_string(field.name_string());
    std::ranges::transform(name, name.begin(),
                           [](unsigned char c) { return static_cast<char>(std::tolower(c)); });
    request_.headers[name] = to_string(field.value());
  }
  keeps_alive_ = head.version() == 11 && head.keep_alive();
  parser_->eager(true);
  return true;
}

bool RequestReader::read_body() {
  feed();
  if (parser_->is_done()) {
    request_.body = std::move(parser_->get().body());
  }
  return parser_->is_done();
}

void RequestReader::next() {
  parser_ = std::make_unique<Parser>();
  request_ = {};
}

std::size_t RequestReader::most_body_bytes() const {
  return parser_->chunked() ? kMaxRequestBytes : parser_->content_length().value_or(0);
}

bool RequestReader::awaits_continue() const {
  return boost::beast::iequals(request_.header("expect"), "100-continue");
}

std::string response_head(const HttpResponse& response, bool keep_alive) {
  return head_of(response, keep_alive, fmt::format("Content-Length: {}\r\n", response.body.size()));
}

std::string LineFraming::frame(std::string_view lines) {
  std::string bytes;
  if (!std::exchange(head_sent_, true)) {
    bytes = head_of({.content_type = "application/x-ndjson"}, keep_alive_,
                    keep_alive_ ? "Transfer-Encoding: chunked\r\n" : "");
  }
  return keep_alive_ && !lines.empty() ? fmt::format("{}{:x}\r\n{}\r\n", bytes, lines.size(), lines)
                                       : bytes.append(lines);
}

std::string LineFraming::frame_last(std::string_view lines) {
  return frame(lines) + (keep_alive_ ? "0\r\n\r\n" : "");
}

}  // namespace overland
