#include "base/digest.h"

#include <xxhash.h>

namespace overland {

void Digest::add_bytes(std::span<const std::byte> bytes) {
  value_ = XXH3_64bits_withSeed(bytes.data(), bytes.size(), value_);
}

}  // namespace overland
