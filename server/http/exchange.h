#pragma once

#include <functional>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "engine/memory/budget.h"
#include "engine/validation/status.h"

namespace overland {

// HTTP as the routes see it, free of Boost.Beast.

struct HttpRequest {
  std::string method;
  std::string path;                            // As sent, without the query.
  std::string query;                           // As sent, without the question mark.
  std::map<std::string, std::string> headers;  // By their names in lower case.
  std::string body;
  std::string peer;
  std::string certificate_name;

  std::string header(const std::string& name) const {
    const auto found = headers.find(name);
    return found == headers.end() ? "" : found->second;
  }
};

struct HttpResponse {
  int status = 200;
  std::string content_type = "application/json";
  std::string body;
  std::vector<std::pair<std::string, std::string>> headers;
  std::shared_ptr<const Lease> lease;  // The body's, if it counts against the memory budget.
};

// With the HTTP status that matches the code, and error_json() as its body.
HttpResponse error_response(const Status& status);

// The way back to one request's client. Thread-safe, and good even after the client has gone.
class HttpResponder {
 public:
  virtual ~HttpResponder() = default;

  // Sends a whole response. For a request that is not answered with lines.
  virtual void respond(HttpResponse response) = 0;
  // Sends a line of JSON, with its line end. Send the next only after `done`, and finish with end_lines(),
  // whose line may be empty.
  virtual void send_line(Payload line, std::function<void(bool)> done) = 0;
  virtual void end_lines(std::string last) = 0;

  // Says what to call if the client leaves first. Only for the thread that was handed the request.
  virtual void on_close(std::function<void()> cancel) = 0;
};

}  // namespace overland
