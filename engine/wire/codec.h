#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "base/error.h"
#include "engine/validation/status.h"

namespace google::protobuf {
class Descriptor;
class Message;
namespace io {
class ZeroCopyOutputStream;
}  // namespace io
}  // namespace google::protobuf

namespace overland {

// How a message is written as bytes. JSON is Protobuf's standard mapping, on one line.
enum class Encoding : std::uint8_t { kBinary, kJson };

std::string encode(const google::protobuf::Message& message, Encoding encoding);
Expected<void> decode(std::string_view bytes, Encoding encoding, google::protobuf::Message& message);

void binary_to_json(std::string_view binary, const google::protobuf::Descriptor& type,
                    google::protobuf::io::ZeroCopyOutputStream& json);

// An error names the place, and for an unknown key the nearest valid one.
Expected<std::string> json_to_binary(std::string_view json, const google::protobuf::Descriptor& type);

// About how much memory a binary message would take once parsed, found without parsing it.
std::size_t parsed_size_bytes(std::string_view binary, const google::protobuf::Descriptor& type);

// {"error":{"code":3,"message":"..."}}
std::string error_json(const Status& status);

}  // namespace overland
