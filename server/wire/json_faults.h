#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace google::protobuf {
class Descriptor;
}  // namespace google::protobuf

namespace overland {

// Says what is wrong with JSON that Protobuf refused, since its own messages give neither place nor mend.
// Empty if it cannot tell.
std::optional<std::string> find_json_fault(std::string_view json, const google::protobuf::Descriptor& type);

}  // namespace overland
