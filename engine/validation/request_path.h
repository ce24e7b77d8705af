#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

namespace overland {

// A place in a request, such as "overlay.zones[2].circle", and the checks made there. A check that fails
// throws a Failure that begins with the place. The text is put together only then, so a path points to its
// parent, which must outlive it.
class RequestPath {
 public:
  RequestPath() = default;  // The request itself.

  RequestPath operator/(std::string_view name) const { return {this, name, 0}; }
  RequestPath operator[](std::size_t index) const { return {this, {}, index}; }

  std::string path() const;
  [[noreturn]] void fail(std::string_view problem) const;

  void require(bool present, std::string_view mend) const;
  void count_at_most(std::size_t count, std::size_t limit) const;

  // These return the value, which is also checked to be finite.
  double finite(double value) const;
  double within(double value, double min, double max) const;
  double positive(double value, double max) const;
  std::optional<double> within(std::optional<double> value, double min, double max) const {
    return value ? std::optional(within(*value, min, max)) : std::nullopt;
  }

 private:
  RequestPath(const RequestPath* parent, std::string_view name, std::size_t index)
      : parent_(parent), name_(name), index_(index) {}

  const RequestPath* parent_ = nullptr;
  std::string_view name_;  // Empty for an element of a list.
  std::size_t index_ = 0;
};

// The value of a message's `optional` field, if it is present.
template <class T>
std::optional<T> given(bool present, T value) {
  return present ? std::optional(value) : std::nullopt;
}

}  // namespace overland
