#include "engine/wire/payload.h"

#include <google/protobuf/io/zero_copy_stream_impl_lite.h>
#include <google/protobuf/message.h>

#include <exception>
#include <utility>

namespace overland {
namespace {

namespace io = google::protobuf::io;

// A path takes about three times as many bytes in JSON. Capacity that is never written is never resident.
constexpr std::size_t kJsonBytesPerByte = 4;

// Gathers JSON as Protobuf writes it, and counts each block against the budget.
class JsonSink : public io::CopyingOutputStream {
 public:
  JsonSink(std::size_t expected_bytes, MemoryBudget& memory)
      : expected_bytes_(expected_bytes), memory_(memory), lease_(memory.lease_reply(expected_bytes)) {
    json_.reserve(expected_bytes);
  }

  // Protobuf cannot pass on an exception, so it is kept for take().
  bool Write(const void* block, int size) override {
    try {
      memory_.grow_reply(lease_, expected_bytes_, size);
      memory_.check(json_.size() > kBytesPerMb);
      const Lease room = memory_.make_room(json_.size() + size > json_.capacity() ? json_.size() : 0);
      json_.append(static_cast<const char*>(block), size);
    } catch (const std::exception&) {
      fault_ = std::current_exception();
    }
    return !fault_;
  }

  Payload take() {
    if (fault_) {
      std::rethrow_exception(fault_);
    }
    return {std::move(json_), std::make_shared<Lease>(std::move(lease_))};
  }

 private:
  std::size_t expected_bytes_;
  MemoryBudget& memory_;
  Lease lease_;
  std::string json_;
  std::exception_ptr fault_;
};

}  // namespace

std::string serialize_reply(const google::protobuf::Message& reply, MemoryBudget& memory) {
  const std::size_t size = reply.ByteSizeLong();
  const Lease room = memory.make_room(size);
  std::string binary(size, '\0');
  reply.SerializeWithCachedSizesToArray(reinterpret_cast<std::uint8_t*>(binary.data()));
  return binary;
}

Payload make_payload(std::string binary, const google::protobuf::Descriptor& type, Encoding encoding,
                     MemoryBudget& memory) {
  if (encoding == Encoding::kBinary) {
    return memory.hold_reply(std::move(binary));
  }
  JsonSink sink(kJsonBytesPerByte * binary.size(), memory);
  io::CopyingOutputStreamAdaptor stream(&sink);
  binary_to_json(binary, type, stream);
  stream.Flush();
  return sink.take();
}

}  // namespace overland
