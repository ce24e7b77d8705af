#include "tests/cli/program.h"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <fstream>
#include <sstream>
#include <stdexcept>
#include <thread>

namespace overland::test {
namespace {

std::vector<char*> pointers_to(const Arguments& words) {
  std::vector<char*> pointers;
  for (const std::string& word : words) {
    pointers.push_back(const_cast<char*>(word.c_str()));
  }
  pointers.push_back(nullptr);
  return pointers;
}

Arguments inherited_environment() {
  Arguments variables;
  for (char** variable = environ; *variable != nullptr; ++variable) {
    if (!std::string_view(*variable).starts_with("OVERLAND_")) {
      variables.emplace_back(*variable);
    }
  }
  return variables;
}

int count(std::string_view text, std::string_view part) {
  int found = 0;
  for (std::size_t at = text.find(part); at != std::string_view::npos; at = text.find(part, at + 1)) {
    ++found;
  }
  return found;
}

std::string logged_value(const std::string& log, const std::string& key) {
  const std::string opening = '"' + key + "\":\"";
  const std::size_t first = log.find(opening, log.find(R"("event":"serving")")) + opening.size();
  return log.substr(first, log.find('"', first) - first);
}

}  // namespace

Arguments operator+(Arguments first, const Arguments& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

std::string program_path() { return OVERLAND_PROGRAM; }

Process::Process(const Arguments& command, std::string_view input, const Arguments& environment) {
  const std::vector<std::string> files = {folder_.write("in", input), folder_.write("out", ""),
                                          folder_.write("err", "")};
  const Arguments variables = environment + inherited_environment();
  const std::vector<char*> argv = pointers_to(command);
  const std::vector<char*> envp = pointers_to(variables);
  id_ = fork();
  if (id_ < 0) {
    throw std::runtime_error("cannot start " + command.front());
  }
  if (id_ == 0) {
    // So that a test that crashes leaves no server behind.
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    for (int stream = 0; stream < 3; ++stream) {
      dup2(open(files[stream].c_str(), O_RDWR | O_CLOEXEC), stream);
    }
    execvpe(argv[0], argv.data(), envp.data());
    _exit(127);
  }
}

Process::~Process() {
  signal(SIGKILL);
  wait();
}

void Process::signal(int number) const {
  if (!status_) {
    kill(id_, number);
  }
}

void Process::reap(int options) {
  if (int status = 0; !status_ && waitpid(id_, &status, options) == id_) {
    status_ = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
  }
}

bool Process::has_ended() {
  reap(WNOHANG);
  return status_.has_value();
}

int Process::wait() {
  reap(0);
  return status_.value_or(-1);
}

std::string Process::output() const { return content_of(folder_.path() / "out"); }

std::string Process::errors() const { return content_of(folder_.path() / "err"); }

Ran run(const Arguments& command, std::string_view input, const Arguments& environment) {
  Process process(command, input, environment);
  const int status = process.wait();
  return {.status = status, .output = process.output(), .errors = process.errors()};
}

Ran run_overland(const Arguments& arguments, std::string_view input, const Arguments& environment) {
  return run(Arguments{program_path()} + arguments, input, environment);
}

Server::Server(const Arguments& arguments, const Arguments& environment)
    : Process(
          Arguments{program_path(), "serve", "--listen", "127.0.0.1:0", "--http", "127.0.0.1:0"} + arguments,
          {}, environment) {
  await_log(R"("event":"serving")");
  address_ = logged_value(errors(), "grpc");
  url_ = logged_value(errors(), "http");
}

void Server::await_log(std::string_view text, int times) {
  for (bool ended = has_ended(); count(errors(), text) < times; ended = has_ended()) {
    if (ended) {
      throw std::runtime_error("the server ended, saying: " + errors());
    }
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
  }
}

std::string content_of(const std::filesystem::path& file) {
  std::ostringstream content;
  content << std::ifstream(file, std::ios::binary).rdbuf();
  return content.str();
}

std::vector<std::string> lines_of(const std::string& text) {
  std::vector<std::string> lines;
  std::istringstream stream(text);
  for (std::string line; std::getline(stream, line);) {
    lines.push_back(line);
  }
  return lines;
}

}  // namespace overland::test
