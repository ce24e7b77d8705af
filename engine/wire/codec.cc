#include "engine/wire/codec.h"

#include <fmt/format.h>
#include <google/protobuf/io/coded_stream.h>
#include <google/protobuf/io/zero_copy_stream_impl_lite.h>
#include <google/protobuf/util/json_util.h>
#include <google/protobuf/util/type_resolver.h>
#include <google/protobuf/util/type_resolver_util.h>
#include <google/protobuf/wire_format_lite.h>

#include "base/text.h"
#include "engine/wire/json_faults.h"
#include "engine/wire/write_result.h"
#include "overland/v1/plan.pb.h"

namespace overland {
namespace {

namespace protobuf = google::protobuf;
using Wire = protobuf::internal::WireFormatLite;

constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
constexpr std::size_t kBytesPerAllocation = 48;
constexpr std::size_t kBytesPerField = 12;

protobuf::util::TypeResolver* type_resolver() {
  static const std::unique_ptr<protobuf::util::TypeResolver> shared(
      protobuf::util::NewTypeResolverForDescriptorPool("types", protobuf::DescriptorPool::generated_pool()));
  return shared.get();
}

// Counts what the contents of a message would allocate. Malformed input is left for the parser to refuse.
std::size_t overhead_bytes(protobuf::io::CodedInputStream& input, const protobuf::Descriptor& type) {
  std::size_t bytes = kBytesPerAllocation + kBytesPerField * type.field_count();
  while (const std::uint32_t tag = input.ReadTag()) {
    const bool delimited = Wire::GetTagWireType(tag) == Wire::WIRETYPE_LENGTH_DELIMITED;
    const auto* field = type.FindFieldByNumber(Wire::GetTagFieldNumber(tag));
    if (int length = 0; delimited && field != nullptr && field->message_type() != nullptr) {
      if (!input.ReadVarintSizeAsInt(&length) || !input.IncrementRecursionDepth()) {
        break;
      }
      const auto limit = input.PushLimit(length);
      bytes += overhead_bytes(input, *field->message_type());
      input.PopLimit(limit);
      input.DecrementRecursionDepth();
    } else if (Wire::SkipField(&input, tag)) {
      bytes += delimited || field == nullptr ? kBytesPerAllocation : 0;
    } else {
      break;
    }
  }
  return bytes;
}

}  // namespace

std::string encode(const protobuf::Message& message, Encoding encoding) {
  if (encoding == Encoding::kBinary) {
    return message.SerializeAsString();
  }
  std::string json;
  protobuf::io::StringOutputStream stream(&json);
  binary_to_json(message.SerializeAsString(), *message.GetDescriptor(), stream);
  return json;
}

Expected<void> decode(std::string_view bytes, Encoding encoding, protobuf::Message& message) {
  if (encoding == Encoding::kJson) {
    const Expected<std::string> binary = json_to_binary(bytes, *message.GetDescriptor());
    return binary ? decode(*binary, Encoding::kBinary, message) : tl::unexpected(binary.error());
  }
  if (!message.ParseFromArray(bytes.data(), static_cast<int>(bytes.size()))) {
    return bad_input(fmt::format("not a valid {}; is all its text UTF-8?", message.GetTypeName()));
  }
  return {};
}

void binary_to_json(std::string_view binary, const protobuf::Descriptor& type,
                    protobuf::io::ZeroCopyOutputStream& json) {
  protobuf::io::ArrayInputStream input(binary.data(), static_cast<int>(binary.size()));
  if (const auto status =
          protobuf::util::BinaryToJsonStream(type_resolver(), "types/" + type.full_name(), &input, &json);
      !status.ok()) {
    throw Refused(Code::kInternal, "cannot write the reply as JSON: " + status.ToString());
  }
}

Expected<std::string> json_to_binary(std::string_view json, const protobuf::Descriptor& type) {
  if (json.starts_with(kByteOrderMark)) {
    json.remove_prefix(kByteOrderMark.size());
  }
  if (!trimmed(json).starts_with('{')) {
    return bad_input(fmt::format("not a JSON object; give a {} in braces", type.name()));
  }
  if (std::optional<std::string> fault = find_json_fault(json, type)) {
    return bad_input(*std::move(fault));
  }
  std::string binary;
  const auto status = protobuf::util::JsonToBinaryString(type_resolver(), "types/" + type.full_name(),
                                                         {json.data(), json.size()}, &binary);
  if (!status.ok()) {
    return bad_input(std::string(trimmed(status.message().ToString())));
  }
  return binary;
}

std::size_t parsed_size_bytes(std::string_view binary, const protobuf::Descriptor& type) {
  protobuf::io::CodedInputStream input(reinterpret_cast<const std::uint8_t*>(binary.data()),
                                       static_cast<int>(binary.size()));
  return binary.size() + overhead_bytes(input, type);
}

std::string error_json(const Status& status) {
  v1::Error error;
  write_error(status, error);
  return fmt::format(R"({{"error":{}}})", encode(error, Encoding::kJson));
}

}  // namespace overland
