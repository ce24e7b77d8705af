#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace google::protobuf {
class Descriptor;
}  // namespace google::protobuf

namespace overland {

// What is wrong with some JSON as a message of this type. Protobuf's own parser names neither place nor mend,
// and takes a list where one value belongs. Empty if there is no fault, or if the text is over 1 MB.
std::optional<std::string> find_json_fault(std::string_view json, const google::protobuf::Descriptor& type);

}  // namespace overland
