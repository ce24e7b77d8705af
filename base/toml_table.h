#pragma once

#include <filesystem>
#include <initializer_list>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/error.h"

namespace overland {

// A table of a TOML file that a person wrote. Every mistake is thrown as a Failure that names the file,
// the line, the key and the mend. A getter's answer is empty where its key is absent.
class TomlTable {
 public:
  // Takes UTF-8 with or without a BOM, UTF-16 with one, and Windows-1252; any line ending.
  static TomlTable read(const std::filesystem::path& file);
  // `file` names the text in messages, and anchors its relative paths.
  static TomlTable parse(std::string_view text, const std::filesystem::path& file);

  // Refuses any other key, and suggests the nearest of these.
  void allow_only(std::span<const std::string_view> known) const;
  void allow_only(std::initializer_list<std::string_view> known) const {
    allow_only(std::span(known.begin(), known.size()));
  }
  // Refuses a `format_version` newer than this.
  void allow_format_version(int newest) const;

  std::vector<std::string> keys() const;  // In the file's order.
  bool has(std::string_view key) const;
  bool has_table(std::string_view key) const;  // A table, or a list that holds one.
  bool has_text(std::string_view key) const;

  std::optional<std::string> text(std::string_view key) const;
  std::optional<bool> flag(std::string_view key) const;
  std::optional<double> number(std::string_view key, double min, double max) const;
  std::optional<int> integer(std::string_view key, int min, int max) const;
  std::optional<TomlTable> table(std::string_view key) const;
  // Relative to the file's folder.
  std::optional<std::filesystem::path> path(std::string_view key) const;

  // A list, or one value that stands for a list of one.
  std::vector<std::string> texts(std::string_view key) const;
  std::vector<double> numbers(std::string_view key) const;
  std::vector<TomlTable> tables(std::string_view key) const;
  std::vector<std::filesystem::path> paths(std::string_view key) const;
  // As texts(), but numbers and booleans are accepted and written out.
  std::vector<std::string> values(std::string_view key) const;

  // Throws "FILE:LINE: TABLE.KEY: PROBLEM". The line is the table's where the key is absent.
  [[noreturn]] void fail(std::string_view key, std::string_view problem) const;
  // The same, for an error whose field lies in this table or below it.
  [[noreturn]] void fail(const Error& error) const;

 private:
  struct Place;
  explicit TomlTable(std::shared_ptr<const Place> place) : place_(std::move(place)) {}

  std::shared_ptr<const Place> place_;
};

}  // namespace overland
