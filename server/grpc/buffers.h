#pragma once

#include <grpcpp/support/byte_buffer.h>
#include <grpcpp/support/slice.h>

#include <string>
#include <string_view>

namespace overland {

inline grpc::ByteBuffer to_buffer(const std::string& bytes) {
  const grpc::Slice slice(bytes);
  return {&slice, 1};
}

// A received message in one piece.
class FlatBuffer {
 public:
  explicit FlatBuffer(const grpc::ByteBuffer& buffer)
      : ok_(buffer.TrySingleSlice(&slice_).ok() || buffer.DumpToSingleSlice(&slice_).ok()) {}

  bool ok() const { return ok_; }
  std::string_view bytes() const { return {reinterpret_cast<const char*>(slice_.begin()), slice_.size()}; }

 private:
  grpc::Slice slice_;
  bool ok_;
};

}  // namespace overland
