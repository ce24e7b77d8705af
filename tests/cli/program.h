#pragma once

#include <sys/types.h>

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "tests/support/scratch.h"

namespace overland::test {

using Arguments = std::vector<std::string>;

Arguments operator+(Arguments first, const Arguments& second);

// The path of the built `overland`.
std::string program_path();

// A child process, killed if it outlives this. It inherits no OVERLAND_ variable.
class Process {
 public:
  // `environment` holds "NAME=VALUE".
  explicit Process(const Arguments& command, std::string_view input = {}, const Arguments& environment = {});
  ~Process();

  pid_t id() const { return id_; }
  void signal(int number) const;
  bool has_ended();
  int wait();  // Its exit status, or 128 and the signal that ended it.

  // So far.
  std::string output() const;
  std::string errors() const;

 private:
  void reap(int options);

  Scratch folder_;
  pid_t id_ = 0;
  std::optional<int> status_;
};

struct Ran {
  int status = 0;
  std::string output;
  std::string errors;
};

Ran run(const Arguments& command, std::string_view input = {}, const Arguments& environment = {});
Ran run_overland(const Arguments& arguments, std::string_view input = {}, const Arguments& environment = {});

// `overland serve` on free ports of the loopback interface, once it is serving. Throws if it ends instead.
class Server : public Process {
 public:
  explicit Server(const Arguments& arguments = {}, const Arguments& environment = {});

  const std::string& address() const { return address_; }  // Of gRPC, as HOST:PORT.
  const std::string& url() const { return url_; }          // Of HTTP, with no slash at the end.

  // Waits until the log holds this text so many times. Throws if the server ends first.
  void await_log(std::string_view text, int times = 1);

 private:
  std::string address_;
  std::string url_;
};

std::string content_of(const std::filesystem::path& file);
std::vector<std::string> lines_of(const std::string& text);

}  // namespace overland::test
