#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>
#include <tl/expected.hpp>
#include <utility>

namespace overland {

enum class ErrorKind : std::uint8_t {
  kBadInput,    // The caller can mend it.
  kOverLimit,   // Past a stated limit.
  kUnreadable,  // A data file could not be read.
  kBadMetric,   // A metric returned a negative or NaN cost.
};

// A mistake, as opposed to an answer ("no route") or a bug. The message names the place and the mend.
struct Error {
  ErrorKind kind = ErrorKind::kBadInput;
  std::string message;
};

template <class T>
using Expected = tl::expected<T, Error>;

inline tl::unexpected<Error> bad_input(std::string message) {
  return tl::unexpected(Error{.kind = ErrorKind::kBadInput, .message = std::move(message)});
}

// Carries an Error out of an inner loop. Entry points catch it and return it as a value.
class Failure : public std::runtime_error {
 public:
  Failure(ErrorKind kind, const std::string& message) : std::runtime_error(message), kind_(kind) {}
  Error error() const { return {.kind = kind_, .message = what()}; }

 private:
  ErrorKind kind_;
};

}  // namespace overland
