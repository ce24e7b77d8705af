#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <type_traits>

namespace overland {

// A running hash of content, for telling versions apart. Not for secrets.
class Digest {
 public:
  void add_bytes(std::span<const std::byte> bytes);
  void add(std::string_view text) { add_bytes(std::as_bytes(std::span(text))); }
  template <class Number>
    requires std::is_arithmetic_v<Number>
  void add(Number number) {
    add_bytes(std::as_bytes(std::span(&number, 1)));
  }

  std::uint64_t value() const { return value_; }

 private:
  std::uint64_t value_ = 0;
};

}  // namespace overland
