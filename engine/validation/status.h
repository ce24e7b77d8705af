#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>
#include <tl/expected.hpp>
#include <type_traits>
#include <utility>

#include "base/error.h"

namespace overland {

// gRPC's status codes, by their numbers. Every transport reports these.
enum class Code : std::uint8_t {
  kOk = 0,
  kCancelled = 1,
  kUnknown = 2,
  kInvalidArgument = 3,
  kDeadlineExceeded = 4,
  kNotFound = 5,
  kAlreadyExists = 6,
  kPermissionDenied = 7,
  kResourceExhausted = 8,
  kFailedPrecondition = 9,
  kAborted = 10,
  kOutOfRange = 11,
  kUnimplemented = 12,
  kInternal = 13,
  kUnavailable = 14,
  kDataLoss = 15,
  kUnauthenticated = 16,
};

// Such as "INVALID_ARGUMENT".
std::string_view name_of(Code code);

// How a call ended.
class Status {
 public:
  Status() = default;
  // The message is made valid UTF-8, and cut short enough to fit in gRPC's trailers.
  Status(Code code, std::string_view message);
  explicit Status(const Error& error);

  bool ok() const { return code_ == Code::kOk; }
  Code code() const { return code_; }
  const std::string& message() const { return message_; }

 private:
  Code code_ = Code::kOk;
  std::string message_;
};

template <class T>
using Reply = tl::expected<T, Status>;

inline tl::unexpected<Status> refusal(Code code, std::string_view message) {
  return tl::unexpected(Status(code, message));
}

// Carries a Status out of the depths of a call, as Failure carries an Error.
class Refused : public std::runtime_error {
 public:
  Refused(Code code, const std::string& message) : std::runtime_error(message), code_(code) {}
  Status status() const { return {code_, what()}; }

 private:
  Code code_;
};

// The value, or else throws its error as a Failure.
template <class T>
T or_throw(Expected<T> result) {
  if (!result) {
    throw Failure(result.error());
  }
  if constexpr (!std::is_void_v<T>) {
    return *std::move(result);
  }
}

// What the exception being handled means to a client.
Status status_of_exception();

// Runs a function that returns a Reply, and returns what it throws as a Reply too.
template <class Function>
std::invoke_result_t<Function> attempt(const Function& function) {
  try {
    return function();
  } catch (const std::exception&) {
    return tl::unexpected(status_of_exception());
  }
}

}  // namespace overland
