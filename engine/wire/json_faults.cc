#include "engine/wire/json_faults.h"

#include <fmt/format.h>
#include <google/protobuf/descriptor.h>

#include <cmath>
#include <map>
#include <nlohmann/json.hpp>
#include <vector>

#include "base/text.h"

namespace overland {
namespace {

using google::protobuf::Descriptor;
using google::protobuf::FieldDescriptor;
using Json = nlohmann::json;
using Fault = std::optional<std::string>;

// A parsed document takes many times the memory of its text.
constexpr std::size_t kMaxExplainedBytes = std::size_t{1} << 20;
constexpr std::size_t kMaxComparedBytes = 64;

Fault in_message(const Json& value, const Descriptor& type, const std::string& path);

Fault mismatch(const Json& value, const std::string& path, std::string_view wanted) {
  const std::string got = value.is_object() ? "an object" : value.is_array() ? "a list" : value.dump();
  return fmt::format("{}: got {}; give {}", path, got, wanted);
}

Fault in_enum(const Json& value, const google::protobuf::EnumDescriptor& type, const std::string& path) {
  if (value.is_number_integer() || (value.is_string() && type.FindValueByName(value.get<std::string>()))) {
    return {};
  }
  std::vector<std::string_view> names;
  for (int i = 1; i < type.value_count(); ++i) {
    names.push_back(type.value(i)->name());
  }
  return mismatch(value, path, fmt::format("one of {}", fmt::join(names, ", ")));
}

// The standard mapping allows a number in quotes.
std::optional<double> number_in(const Json& value) {
  if (value.is_string()) {
    return parse_number(value.get<std::string>());
  }
  return value.is_number() ? std::optional(value.get<double>()) : std::nullopt;
}

Fault in_value(const Json& value, const FieldDescriptor& field, const std::string& path) {
  switch (field.cpp_type()) {
    case FieldDescriptor::CPPTYPE_MESSAGE:
      return in_message(value, *field.message_type(), path);
    case FieldDescriptor::CPPTYPE_ENUM:
      return in_enum(value, *field.enum_type(), path);
    case FieldDescriptor::CPPTYPE_STRING:
      return value.is_string() ? Fault() : mismatch(value, path, "text in quotes");
    case FieldDescriptor::CPPTYPE_BOOL:
      return value.is_boolean() ? Fault() : mismatch(value, path, "true or false");
    case FieldDescriptor::CPPTYPE_UINT32:
    case FieldDescriptor::CPPTYPE_UINT64:
      return number_in(value) >= 0 && std::floor(*number_in(value)) == number_in(value)
                 ? Fault()
                 : mismatch(value, path, "a whole number, 0 or more");
    default:
      return number_in(value) || value == "NaN" || value == "Infinity" || value == "-Infinity"
                 ? Fault()
                 : mismatch(value, path, "a number");
  }
}

Fault in_field(const Json& value, const FieldDescriptor& field, const std::string& path) {
  if (!field.is_repeated()) {
    return in_value(value, field, path);
  }
  if (field.is_map() ? !value.is_object() : !value.is_array()) {
    return mismatch(value, path, field.is_map() ? "an object in braces" : "a list in brackets");
  }
  const FieldDescriptor& element = field.is_map() ? *field.message_type()->map_value() : field;
  for (const auto& item : value.items()) {
    if (Fault fault = in_value(item.value(), element, fmt::format("{}[{}]", path, item.key()))) {
      return fault;
    }
  }
  return {};
}

// Suggests a key in the spelling that the writer was using.
std::string_view nearest_key(std::string_view key, const Descriptor& type) {
  std::vector<std::string_view> keys;
  for (int i = 0; i < type.field_count(); ++i) {
    keys.push_back(key.find('_') == std::string::npos ? type.field(i)->json_name() : type.field(i)->name());
  }
  return nearest_word(key.substr(0, kMaxComparedBytes), keys);
}

Fault in_message(const Json& value, const Descriptor& type, const std::string& path) {
  if (!value.is_object()) {
    return mismatch(
        value, path,
        fmt::format("a {} in braces, with keys such as \"{}\"", type.name(), nearest_key("", type)));
  }
  std::map<const void*, std::string> chosen;
  for (const auto& item : value.items()) {
    const std::string place = path.empty() ? item.key() : path + "." + item.key();
    const FieldDescriptor* field = type.FindFieldByName(item.key());
    field = field != nullptr ? field : type.FindFieldByCamelcaseName(item.key());
    if (field == nullptr) {
      return fmt::format("{}: no such key; did you mean \"{}\"?", place, nearest_key(item.key(), type));
    }
    if (item.value().is_null()) {
      continue;
    }
    if (const auto* choice = field->real_containing_oneof();
        choice && !chosen.emplace(choice, place).second) {
      return fmt::format("{}: cannot be given with {}; give one", place, chosen[choice]);
    }
    if (Fault fault = in_field(item.value(), *field, place)) {
      return fault;
    }
  }
  return {};
}

}  // namespace

std::optional<std::string> find_json_fault(std::string_view json, const Descriptor& type) {
  if (json.size() > kMaxExplainedBytes) {
    return {};
  }
  try {
    return in_message(Json::parse(json), type, "");
  } catch (const Json::exception& fault) {
    const std::string_view what = fault.what();
    const std::size_t column = what.find("column");
    const bool one_line = trimmed(json).find('\n') == std::string_view::npos;
    return fmt::format(
        "not valid JSON: {}",
        what.substr(one_line && column != std::string_view::npos ? column : what.find(' ') + 1));
  }
}

}  // namespace overland
