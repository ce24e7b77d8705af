#include "base/toml_table.h"

#include <fmt/format.h>
#include <toml++/toml.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "base/text.h"

namespace overland {

struct TomlTable::Place {
  std::shared_ptr<const toml::table> root;
  const toml::table* table = nullptr;
  std::filesystem::path file;
  std::string prefix;  // The keys that lead here, each followed by a dot.

  std::vector<const toml::node*> items(std::string_view key) const {
    const toml::node* node = table->get(key);
    if (node == nullptr) {
      return {};
    }
    if (!node->is_array()) {
      return {node};
    }
    std::vector<const toml::node*> list;
    for (const toml::node& item : *node->as_array()) {
      list.push_back(&item);
    }
    return list;
  }

  TomlTable child(std::string_view key, const toml::node& node) const {
    return TomlTable(
        std::make_shared<Place>(Place{root, node.as_table(), file, fmt::format("{}{}.", prefix, key)}));
  }

  // A path written on Windows keeps working when its folder is copied here.
  std::filesystem::path resolve(std::string text) const {
    std::error_code ignored;
    if (!std::filesystem::exists(file.parent_path() / text, ignored)) {
      std::ranges::replace(text, '\\', '/');
    }
    return file.parent_path() / text;
  }
};

namespace {

std::string with_unix_line_ends(std::string_view text) {
  std::string result;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (text.substr(i, 2) != "\r\n") {
      result += text[i] == '\r' ? '\n' : text[i];
    }
  }
  return result;
}

std::string_view advice_on(std::string_view description) {
  if (description.find("escape") != std::string_view::npos) {
    return "; write a path with / or put it in 'single quotes'";
  }
  if (description.find("parsing value") != std::string_view::npos) {
    return "; put text in \"straight quotes\"";
  }
  return "";
}

}  // namespace

TomlTable TomlTable::read(const std::filesystem::path& file) { return parse(read_text_file(file), file); }

TomlTable TomlTable::parse(std::string_view text, const std::filesystem::path& file) {
  try {
    const auto root = std::make_shared<const toml::table>(toml::parse(with_unix_line_ends(text)));
    return TomlTable(std::make_shared<Place>(Place{root, root.get(), file, ""}));
  } catch (const toml::parse_error& error) {
    throw Failure(ErrorKind::kBadInput,
                  fmt::format("{}:{}: not valid TOML: {}{}", file.string(), error.source().begin.line,
                              error.description(), advice_on(error.description())));
  }
}

void TomlTable::allow_only(std::span<const std::string_view> known) const {
  for (const std::string& key : keys()) {
    if (std::ranges::find(known, key) == known.end()) {
      fail(key, fmt::format("unknown key; the nearest valid one is \"{}\"", nearest_word(key, known)));
    }
  }
}

void TomlTable::allow_format_version(int newest) const {
  const int version = integer("format_version", 1, std::numeric_limits<int>::max()).value_or(1);
  if (version > newest) {
    fail("format_version",
         fmt::format("got {}, and this release reads up to {}; upgrade Overland", version, newest));
  }
}

std::vector<std::string> TomlTable::keys() const {
  std::vector<std::string> names;
  for (const auto& entry : *place_->table) {
    names.emplace_back(entry.first.str());
  }
  std::ranges::stable_sort(names, [&](const std::string& a, const std::string& b) {
    return place_->table->get(a)->source().begin < place_->table->get(b)->source().begin;
  });
  return names;
}

bool TomlTable::has(std::string_view key) const { return place_->table->contains(key); }

bool TomlTable::has_table(std::string_view key) const {
  return std::ranges::any_of(place_->items(key), [](const toml::node* item) { return item->is_table(); });
}

bool TomlTable::has_text(std::string_view key) const { return (*place_->table)[key].is_string(); }

std::optional<std::string> TomlTable::text(std::string_view key) const {
  if (has(key) && !has_text(key)) {
    fail(key, "give text in quotes");
  }
  return (*place_->table)[key].value_exact<std::string>();
}

std::optional<bool> TomlTable::flag(std::string_view key) const {
  const auto value = (*place_->table)[key].value_exact<bool>();
  if (has(key) && !value) {
    fail(key, "give true or false, without quotes");
  }
  return value;
}

std::optional<double> TomlTable::number(std::string_view key, double min, double max) const {
  if (!has(key)) {
    return std::nullopt;
  }
  const auto value = (*place_->table)[key].value<double>();
  if (!value) {
    fail(key, fmt::format("give a number from {} to {}, without quotes", min, max));
  }
  if (std::isnan(*value) || *value < min || *value > max) {
    fail(key, fmt::format("got {}; give a number from {} to {}", *value, min, max));
  }
  return value;
}

std::optional<int> TomlTable::integer(std::string_view key, int min, int max) const {
  const auto value = number(key, min, max);
  if (!value) {
    return std::nullopt;
  }
  if (*value != std::floor(*value)) {
    fail(key, fmt::format("got {}; give a whole number", *value));
  }
  return static_cast<int>(*value);
}

std::optional<TomlTable> TomlTable::table(std::string_view key) const {
  const toml::node* node = place_->table->get(key);
  if (node == nullptr) {
    return std::nullopt;
  }
  if (!node->is_table()) {
    fail(key, fmt::format("give a table, as in [{}{}]", place_->prefix, key));
  }
  return place_->child(key, *node);
}

std::optional<std::filesystem::path> TomlTable::path(std::string_view key) const {
  if (!text(key)) {
    return std::nullopt;
  }
  return paths(key).front();
}

std::vector<std::string> TomlTable::texts(std::string_view key) const {
  for (const toml::node* item : place_->items(key)) {
    if (!item->is_string()) {
      fail(key, R"(give text in quotes, or a list such as ["a", "b"])");
    }
  }
  return values(key);
}

std::vector<double> TomlTable::numbers(std::string_view key) const {
  std::vector<double> list;
  for (const toml::node* item : place_->items(key)) {
    const auto value = item->value<double>();
    if (!value || std::isnan(*value)) {
      fail(key, "give a number, or a list such as [1, 2.5]");
    }
    list.push_back(*value);
  }
  return list;
}

std::vector<TomlTable> TomlTable::tables(std::string_view key) const {
  std::vector<TomlTable> list;
  for (const toml::node* item : place_->items(key)) {
    if (!item->is_table()) {
      fail(key, fmt::format("give tables, as in [[{}{}]]", place_->prefix, key));
    }
    list.push_back(place_->child(key, *item));
  }
  return list;
}

std::vector<std::filesystem::path> TomlTable::paths(std::string_view key) const {
  std::vector<std::filesystem::path> list;
  for (const std::string& item : texts(key)) {
    if (trimmed(item).empty()) {
      fail(key, "is empty; give a path");
    }
    list.push_back(place_->resolve(item));
  }
  return list;
}

std::vector<std::string> TomlTable::values(std::string_view key) const {
  std::vector<std::string> list;
  for (const toml::node* item : place_->items(key)) {
    if (item->is_string()) {
      list.push_back(item->as_string()->get());
    } else if (item->is_boolean()) {
      list.emplace_back(item->as_boolean()->get() ? "true" : "false");
    } else if (item->is_integer()) {
      list.push_back(fmt::to_string(item->as_integer()->get()));
    } else if (item->is_floating_point()) {
      list.push_back(fmt::to_string(item->as_floating_point()->get()));
    } else {
      fail(key, "give text, a number, true or false, or a list of them");
    }
  }
  return list;
}

void TomlTable::fail(std::string_view key, std::string_view problem) const {
  const toml::node* node = place_->table->get(key);
  const auto line = (node != nullptr ? *node : *place_->table).source().begin.line;
  throw Failure(ErrorKind::kBadInput, fmt::format("{}:{}: {}{}: {}", place_->file.string(),
                                                  std::max(line, 1U), place_->prefix, key, problem));
}

void TomlTable::fail(const Error& error) const {
  const std::string_view field = error.field;
  const std::string_view key = field.substr(0, field.find_first_of(".["));
  const std::string_view below = field.substr(key.size());
  fail(key, below.empty()
                ? error.problem
                : fmt::format("{}: {}", below.starts_with('.') ? below.substr(1) : below, error.problem));
}

}  // namespace overland
