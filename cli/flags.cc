#include "cli/flags.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <sstream>

#include "base/text.h"
#include "base/toml_table.h"

namespace overland {
namespace {

constexpr std::string_view kConfigFlag = "config";
constexpr int kConfigVersion = 1;

using Values = std::vector<std::string>;

double number_within(std::string_view text, double min, double max) {
  const double value = number_from(text);
  if (value < min || value > max) {
    fail_usage(fmt::format("got {}; give {} to {}", text, min, max));
  }
  return value;
}

bool truth_from(std::string_view text) {
  const std::string word = folded(text);
  if (word == "true" || word == "1" || word == "yes" || word == "on") {
    return true;
  }
  if (word != "false" && word != "0" && word != "no" && word != "off") {
    fail_usage(fmt::format("got \"{}\"; give true or false", text));
  }
  return false;
}

// Several values are parted by colons, as in PATH. An empty variable counts as unset, but an empty path is
// left for its flag to refuse.
Values in_environment(const Flag& flag) {
  const char* text = flag.from_environment ? std::getenv(flag.variable().c_str()) : nullptr;
  if (text != nullptr && *text == '\0' && flag.is_path) {
    return {""};
  }
  Values values;
  std::istringstream parts(text == nullptr ? "" : text);
  for (std::string part; std::getline(parts, part, flag.takes == Flag::Takes::kMany ? ':' : '\0');) {
    values.push_back(part);
  }
  return values;
}

void set_all(const Flag& flag, const Values& values, const std::string& source) {
  try {
    std::ranges::for_each(values, flag.set);
  } catch (const Failure& failure) {
    fail_usage(fmt::format("{}: {}", source, failure.what()));
  }
}

void set_from_file(const Flag& flag, const TomlTable& file) {
  const std::string key = folded(flag.name);
  Values values = file.values(key);
  if (flag.is_path) {
    std::ranges::transform(file.paths(key), values.begin(), [](const auto& path) { return path.string(); });
  }
  if (values.size() > 1 && flag.takes != Flag::Takes::kMany) {
    file.fail(key, "give one value, not a list");
  }
  try {
    std::ranges::for_each(values, flag.set);
  } catch (const Failure& failure) {
    file.fail(key, failure.what());
  }
}

TomlTable read_configuration(const std::string& path, const std::vector<Flag>& flags) {
  Values keys = {"format_version"};
  for (const Flag& flag : flags) {
    if (flag.name != kConfigFlag) {
      keys.push_back(folded(flag.name));
    }
  }
  TomlTable file = TomlTable::read(path);
  file.allow_format_version(kConfigVersion);
  file.allow_only(std::vector<std::string_view>(keys.begin(), keys.end()));
  return file;
}

}  // namespace

std::string Flag::variable() const {
  std::string text = "overland_" + folded(name);
  std::ranges::transform(text, text.begin(),
                         [](unsigned char c) { return static_cast<char>(std::toupper(c)); });
  return text;
}

Flag& Flags::one(std::string name, std::string value_name, std::string help, Flag::Setter set) {
  return flags_.emplace_back(Flag{.name = std::move(name),
                                  .value_name = std::move(value_name),
                                  .help = std::move(help),
                                  .group = group_,
                                  .set = std::move(set)});
}

Flag& Flags::many(std::string name, std::string value_name, std::string help, Flag::Setter set) {
  Flag& flag = one(std::move(name), std::move(value_name), std::move(help), std::move(set));
  flag.takes = Flag::Takes::kMany;
  return flag;
}

Flag& Flags::toggle(std::string name, std::string help, bool& target) {
  Flag& flag =
      one(std::move(name), "", std::move(help), [&target](auto& text) { target = truth_from(text); });
  flag.takes = Flag::Takes::kNothing;
  return flag;
}

Flag& Flags::text(std::string name, std::string value_name, std::string help, std::string& target) {
  return one(std::move(name), std::move(value_name), std::move(help),
             [&target](auto& text) { target = required(text, "a name"); });
}

Flag& Flags::path(std::string name, std::string value_name, std::string help, Path& target) {
  Flag& flag = one(std::move(name), std::move(value_name), std::move(help),
                   [&target](auto& text) { target = required(text, "a path"); });
  flag.is_path = true;
  return flag;
}

Flag& Flags::paths(std::string name, std::string value_name, std::string help, std::vector<Path>& target) {
  Flag& flag = many(std::move(name), std::move(value_name), std::move(help),
                    [&target](auto& text) { target.emplace_back(required(text, "a path")); });
  flag.is_path = true;
  return flag;
}

Flag& Flags::number(std::string name, std::string value_name, std::string help, std::optional<double>& target,
                    double min, double max) {
  return one(std::move(name), std::move(value_name), std::move(help),
             [&target, min, max](auto& text) { target = number_within(text, min, max); });
}

Flag& Flags::whole_number(std::string name, std::string value_name, std::string help,
                          std::optional<int>& target, int min, int max) {
  return one(std::move(name), std::move(value_name), std::move(help), [&target, min, max](auto& text) {
    const double value = number_within(text, min, max);
    if (value != std::floor(value)) {
      fail_usage(fmt::format("got {}; give a whole number", text));
    }
    target = static_cast<int>(value);
  });
}

Flag& Flags::choice(std::string name, std::vector<std::string> choices, std::string help,
                    std::string& target) {
  std::string value_name = fmt::format("{}", fmt::join(choices, "|"));
  return one(std::move(name), std::move(value_name), std::move(help),
             [&target, choices = std::move(choices)](auto& text) {
               const auto found = std::ranges::find(choices, folded(text), folded);
               if (found == choices.end()) {
                 fail_usage(fmt::format("got \"{}\"; give one of {}", text, fmt::join(choices, ", ")));
               }
               target = *found;
             });
}

void Flags::allow_configuration() {
  group("Options");
  one(std::string(kConfigFlag), "FILE", "A TOML file of these flags, spelt with underscores", [](auto&) {});
  for (Flag& flag : flags_) {
    flag.from_environment = true;
  }
}

void Flags::apply(const std::vector<Values>& given) const {
  std::optional<TomlTable> file;
  if (const auto config = std::ranges::find(flags_, kConfigFlag, &Flag::name); config != flags_.end()) {
    const Values& typed = given[config - flags_.begin()];
    for (const std::string& path : typed.empty() ? in_environment(*config) : typed) {
      file = read_configuration(path, flags_);
    }
  }
  for (std::size_t i = 0; i < flags_.size(); ++i) {
    const Flag& flag = flags_[i];
    if (!given[i].empty()) {
      set_all(flag, given[i], flag.is_positional() ? flag.name : "--" + flag.name);
    } else if (const Values values = in_environment(flag); !values.empty()) {
      set_all(flag, values, flag.variable());
    } else if (file) {
      set_from_file(flag, *file);
    }
  }
}

void fail_usage(const std::string& message) { throw Failure(ErrorKind::kBadInput, message); }

std::string required(const std::string& text, std::string_view what) {
  if (trimmed(text).empty()) {
    fail_usage(fmt::format("got nothing; give {}", what));
  }
  return text;
}

double number_from(std::string_view text) {
  const std::optional<double> value = parse_number(trimmed(text));
  if (!value) {
    fail_usage(fmt::format("got \"{}\"; give a number", text));
  }
  return *value;
}

std::pair<std::string, double> named_number_from(std::string_view text) {
  const std::size_t sign = text.find('=');
  if (sign == std::string_view::npos) {
    fail_usage(fmt::format("got \"{}\"; give NAME=NUMBER", text));
  }
  return {std::string(trimmed(text.substr(0, sign))), number_from(text.substr(sign + 1))};
}

}  // namespace overland
