#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>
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
  // Set if one field of a request or a profile is at fault. The message is then "FIELD: PROBLEM".
  std::string field;  // Its path, such as "rasters[0].raster".
  std::string problem;

  static Error in_field(std::string field, std::string problem);

  // The same mistake, for a caller that holds the field inside `parent`. An empty parent changes nothing.
  Error inside(std::string_view parent) const;
};

template <class T>
using Expected = tl::expected<T, Error>;

inline tl::unexpected<Error> bad_input(std::string message) {
  return tl::unexpected(Error{.kind = ErrorKind::kBadInput, .message = std::move(message)});
}

inline tl::unexpected<Error> bad_field(std::string field, std::string problem) {
  return tl::unexpected(Error::in_field(std::move(field), std::move(problem)));
}

// Carries an Error out of an inner loop. Entry points catch it and return it as a value.
class Failure : public std::runtime_error {
 public:
  explicit Failure(Error error) : std::runtime_error(error.message), error_(std::move(error)) {}
  Failure(ErrorKind kind, const std::string& message) : Failure({.kind = kind, .message = message}) {}

  Error error() const { return error_; }

 private:
  Error error_;
};

}  // namespace overland
