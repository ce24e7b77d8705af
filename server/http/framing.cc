#include "server/http/framing.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

// Boost 1.74 needs <utility> first.
#include <boost/beast/http/buffer_body.hpp>
#include <boost/beast/http/parser.hpp>
#include <boost/beast/http/serializer.hpp>
#include <boost/beast/http/status.hpp>
#include <boost/beast/http/string_body.hpp>

#include "engine/validation/limits.h"

namespace overland {
namespace {

namespace http = boost::beast::http;

constexpr std::uint32_t kMaxHeadBytes = 16 * 1024;

std::string to_string(boost::beast::string_view text) { return {text.data(), text.size()}; }

void describe(const HttpResponse& response, bool keep_alive, http::response<http::buffer_body>& message) {
  message.result(response.status);
  message.set(http::field::content_type, response.content_type);
  message.set("X-Content-Type-Options", "nosniff");
  message.keep_alive(keep_alive);
  for (const auto& [name, value] : response.headers) {
    message.insert(name, value);
  }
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

struct ResponseWriter::Serializer {
  http::response<http::buffer_body> message;
  http::response_serializer<http::buffer_body> beast{message};
  Payload body;  // The part that `message` points to.
};

ResponseWriter::ResponseWriter() : serializer_(std::make_unique<Serializer>()) {}
ResponseWriter::ResponseWriter(ResponseWriter&& other) noexcept = default;
ResponseWriter& ResponseWriter::operator=(ResponseWriter&& other) noexcept = default;
ResponseWriter::~ResponseWriter() = default;

ResponseWriter ResponseWriter::go_ahead() {
  ResponseWriter writer;
  writer.serializer_->message.result(http::status::continue_);
  writer.add_body({}, true);
  return writer;
}

ResponseWriter ResponseWriter::whole(HttpResponse response, bool keep_alive, bool head_only) {
  ResponseWriter writer;
  describe(response, keep_alive, writer.serializer_->message);
  writer.serializer_->message.content_length(response.body.size());
  writer.add_body(head_only ? Payload() : Payload{std::move(response.body), std::move(response.lease)}, true);
  return writer;
}

ResponseWriter ResponseWriter::lines(bool keep_alive) {
  ResponseWriter writer;
  describe({.content_type = "application/x-ndjson"}, keep_alive, writer.serializer_->message);
  writer.serializer_->message.chunked(keep_alive);
  return writer;
}

void ResponseWriter::add_body(Payload part, bool is_last) {
  std::string& bytes = (serializer_->body = std::move(part)).bytes;
  serializer_->message.body() = {
      .data = bytes.empty() ? nullptr : bytes.data(), .size = bytes.size(), .more = !is_last};
}

ResponseWriter::Buffers ResponseWriter::unsent() {
  Buffers buffers;
  if (!serializer_->beast.is_done()) {
    boost::system::error_code needs_more_body;  // The only error that this kind of body gives.
    serializer_->beast.next(needs_more_body, [&buffers](auto& /*error*/, const auto& next) {
      std::copy(boost::asio::buffer_sequence_begin(next), boost::asio::buffer_sequence_end(next),
                std::back_inserter(buffers));
    });
  }
  if (buffers.empty()) {
    const Payload sent = std::move(serializer_->body);
  }
  return buffers;
}

void ResponseWriter::consume(std::size_t sent_bytes) { serializer_->beast.consume(sent_bytes); }

}  // namespace overland
