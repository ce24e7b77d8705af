#include "cli/request_flags.h"

#include <fmt/format.h>
#include <google/protobuf/descriptor.pb.h>

#include <algorithm>
#include <cmath>
#include <sstream>

#include "base/embedded_file.h"
#include "base/text.h"
#include "engine/validation/status.h"
#include "engine/wire/codec.h"
#include "engine/wire/typed_position.h"

namespace overland {
namespace {

using google::protobuf::Descriptor;
using google::protobuf::DescriptorPool;
using google::protobuf::FieldDescriptor;
using google::protobuf::Message;

constexpr std::size_t kHelpWidth = 74;

// Gives the message that holds a field. It is called only for a flag that is given, so that the request has
// no empty parts.
using Holder = std::function<Message&()>;

std::string dashed(std::string name) {
  std::ranges::replace(name, '_', '-');
  return name;
}

std::string help_for(const FieldDescriptor& field) {
  static const auto commented = [] {
    google::protobuf::FileDescriptorSet files;
    files.ParseFromString(std::string(request_descriptors().front().content));
    auto pool = std::make_unique<DescriptorPool>();
    std::ranges::for_each(files.file(), [&](const auto& file) { pool->BuildFile(file); });
    return pool;
  }();
  google::protobuf::SourceLocation place;
  commented->FindFieldByName(field.full_name())->GetSourceLocation(&place);
  std::istringstream words(place.leading_comments);
  std::vector<std::string> lines(1);
  for (std::string word; words >> word;) {
    std::erase(word, '`');
    if (lines.back().size() + word.size() >= kHelpWidth) {
      lines.emplace_back();
    }
    lines.back() += (lines.back().empty() ? "" : " ") + word;
  }
  return fmt::format("{}", fmt::join(lines, "\n"));
}

// An enum's values as they are typed, such as "roads-only". The zero that means "unset" is left out.
std::vector<std::string> choices_of(const google::protobuf::EnumDescriptor& type) {
  const std::size_t prefix = type.value(0)->name().rfind('_') + 1;
  std::vector<std::string> choices;
  for (int i = 1; i < type.value_count(); ++i) {
    choices.push_back(dashed(folded(type.value(i)->name().substr(prefix))));
  }
  return choices;
}

int choice_from(const std::string& text, const std::vector<std::string>& choices) {
  const auto found = std::ranges::find(choices, dashed(folded(text)));
  if (found == choices.end()) {
    fail_usage(fmt::format("got \"{}\"; give one of {}", text, fmt::join(choices, ", ")));
  }
  return static_cast<int>(found - choices.begin());
}

std::uint64_t count_from(const std::string& text) {
  const double count = number_from(text);
  if (count < 0 || count > 1e18 || count != std::floor(count)) {
    fail_usage(fmt::format("got {}; give a whole number, 0 to 1e18", text));
  }
  return static_cast<std::uint64_t>(count);
}

void set_single(Message& message, const FieldDescriptor* field, const std::string& text) {
  const auto& fields = *message.GetReflection();
  switch (field->cpp_type()) {
    case FieldDescriptor::CPPTYPE_BOOL:
      return fields.SetBool(&message, field, choice_from(text, {"false", "true"}) == 1);
    case FieldDescriptor::CPPTYPE_ENUM:
      return fields.SetEnum(
          &message, field, field->enum_type()->value(1 + choice_from(text, choices_of(*field->enum_type()))));
    case FieldDescriptor::CPPTYPE_STRING:
      return fields.SetString(&message, field, required(text, "a name"));
    case FieldDescriptor::CPPTYPE_UINT32:
      // A count that is too large stays too large, for the engine to refuse.
      return fields.SetUInt32(&message, field, std::min<std::uint64_t>(count_from(text), UINT32_MAX));
    case FieldDescriptor::CPPTYPE_UINT64:
      return fields.SetUInt64(&message, field, count_from(text));
    default:
      return fields.SetDouble(&message, field, number_from(text));
  }
}

void add_types(v1::TypeList& list, const std::string& text) {
  std::istringstream parts(required(text, "types, or none"));
  for (std::string type; std::getline(parts, type, ',');) {
    if (folded(type) != "none") {
      list.add_types(std::string(trimmed(type)));
    }
  }
}

void add_one_of_many(Message& message, const FieldDescriptor* field, const std::string& text) {
  const auto& fields = *message.GetReflection();
  if (field->message_type() == nullptr) {
    field->cpp_type() == FieldDescriptor::CPPTYPE_DOUBLE
        ? fields.AddDouble(&message, field, number_from(text))
        : fields.AddString(&message, field, text);
  } else if (!field->is_repeated()) {
    add_types(static_cast<v1::TypeList&>(*fields.MutableMessage(&message, field)), text);
  } else if (field->is_map()) {
    const auto [name, number] = named_number_from(text);
    Message* entry = fields.AddMessage(&message, field);
    entry->GetReflection()->SetString(entry, field->message_type()->map_key(), name);
    entry->GetReflection()->SetDouble(entry, field->message_type()->map_value(), number);
  } else {
    or_throw(decode(text, Encoding::kJson, *fields.AddMessage(&message, field)));
  }
}

std::string value_name_of(const FieldDescriptor& field) {
  switch (field.cpp_type()) {
    case FieldDescriptor::CPPTYPE_BOOL:
      return field.has_presence() ? "true|false" : "";
    case FieldDescriptor::CPPTYPE_ENUM:
      return fmt::format("{}", fmt::join(choices_of(*field.enum_type()), "|"));
    case FieldDescriptor::CPPTYPE_STRING:
      return "NAME";
    case FieldDescriptor::CPPTYPE_MESSAGE:
      if (field.is_repeated()) {
        return field.is_map() ? "NAME=NUMBER" : "JSON";
      }
      return "TYPE|none";
    default:
      return "NUMBER";
  }
}

void declare_field(Flags& flags, const FieldDescriptor* field, const Holder& holder) {
  // `overland check-metric` has the same flag.
  const std::string name = field->name() == "metric_parameters" ? "parameter" : dashed(field->name());
  const bool takes_many = field->is_repeated() || field->message_type() != nullptr;
  Flag& flag = flags.one(name, value_name_of(*field), help_for(*field), [=](const std::string& text) {
    (takes_many ? add_one_of_many : set_single)(holder(), field, decode_text(text));
  });
  if (takes_many || flag.value_name.empty()) {
    flag.takes = takes_many ? Flag::Takes::kMany : Flag::Takes::kNothing;
  }
}

void declare_part(Flags& flags, const std::string& heading, const Descriptor& type, const Holder& holder) {
  flags.group(heading);
  for (int i = 0; i < type.field_count(); ++i) {
    declare_field(flags, type.field(i), holder);
  }
}

// Takes the number after the last comma off the text. Empty if there is none.
std::optional<double> take_last_number(std::string& text) {
  const std::size_t comma = text.rfind(',');
  const auto number =
      comma == std::string::npos ? std::nullopt : parse_number(trimmed(text.substr(comma + 1)));
  if (number) {
    text.resize(comma);
  }
  return number;
}

void declare_overlay_shortcuts(Flags& flags, v1::MakePathRequest& request) {
  flags.many("observer", "POSITION,RANGE,FACTOR", "An observer, with its range in metres and its cost factor",
             [&request](const std::string& text) {
               std::string place = text;
               const auto cost_factor = take_last_number(place);
               const auto range_m = take_last_number(place);
               if (!cost_factor || !range_m) {
                 fail_usage(fmt::format(
                     "got \"{}\"; give a position, metres and a factor, such as 42.5,1.52,3000,10", text));
               }
               v1::Observer& observer = *request.mutable_overlay()->add_observers();
               *observer.mutable_position() = position_from(place);
               observer.set_range_m(*range_m);
               observer.set_cost_factor(*cost_factor);
             });
  flags.many(
      "close-circle", "POSITION,RADIUS", "A closed zone, with its radius in metres",
      [&request](const std::string& text) {
        std::string place = text;
        const auto radius_m = take_last_number(place);
        if (!radius_m) {
          fail_usage(fmt::format("got \"{}\"; give a position and metres, such as 42.5,1.52,200", text));
        }
        v1::Zone& zone = *request.mutable_overlay()->add_zones();
        *zone.mutable_circle()->mutable_center() = position_from(place);
        zone.mutable_circle()->set_radius_m(*radius_m);
        zone.set_closed(true);
      });
  flags.many("overlay", "FILE", "A whole Overlay, as JSON", [&request](const std::string& file) {
    request.mutable_overlay()->MergeFrom(overlay_from_file(file));
  });
}

}  // namespace

v1::Overlay overlay_from_file(const std::string& file) {
  v1::Overlay overlay;
  if (const auto read = decode(read_text_file(file), Encoding::kJson, overlay); !read) {
    fail_usage(fmt::format("{}: {}", file, read.error().message));
  }
  return overlay;
}

void declare_mobility_flags(Flags& flags, const std::function<v1::Mobility&()>& mobility) {
  declare_part(flags, "Mobility (changes to the profile)", *v1::Mobility::descriptor(), mobility);
}

void declare_journey_flags(Flags& flags, v1::MakePathRequest& request) {
  flags.one("from", "POSITION", "LAT,LON, degrees-minutes-seconds, MGRS, or a Position as JSON",
            [&request](auto& text) { *request.mutable_start() = position_from(text); });
  flags.one("to", "POSITION", "The goal",
            [&request](auto& text) { *request.mutable_goal() = position_from(text); });
  flags.many("via", "POSITION", "Places to pass, in order",
             [&request](auto& text) { *request.add_via() = position_from(text); });
}

void declare_request_flags(Flags& flags, v1::MakePathRequest& request) {
  flags.group("Request");
  const Descriptor& type = *v1::MakePathRequest::descriptor();
  for (int i = 0; i < type.field_count(); ++i) {
    const FieldDescriptor* field = type.field(i);
    if ((field->message_type() == nullptr || field->is_map()) && field->name() != "world") {
      declare_field(flags, field, [&request]() -> Message& { return request; });
    }
  }
  declare_mobility_flags(flags, [&request]() -> v1::Mobility& { return *request.mutable_mobility(); });
  declare_part(flags, "Search", *v1::SearchOptions::descriptor(),
               [&request]() -> Message& { return *request.mutable_search(); });
  declare_part(flags, "Delivered points", *v1::PathOptions::descriptor(),
               [&request]() -> Message& { return *request.mutable_path(); });
  declare_part(flags, "Overlay", *v1::Overlay::descriptor(),
               [&request]() -> Message& { return *request.mutable_overlay(); });
  declare_overlay_shortcuts(flags, request);
}

}  // namespace overland
