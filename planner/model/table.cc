#include "planner/model/table.h"

#include <algorithm>

#include "terrain/features/feature.h"

namespace overland {

std::optional<double> Table::find(std::string_view name) const {
  const std::string_view kind = kind_name_of(name);
  std::optional<double> found;
  // A kind sorts before its classes. Tables are short, and most entries are told apart by length alone.
  for (const auto& [key, value] : entries()) {
    if (key == name) {
      return value;
    }
    if (key == kind) {
      found = value;
    }
  }
  return found;
}

Table Table::with(const std::map<std::string, double>& changes) const {
  if (changes.empty()) {
    return *this;
  }
  std::vector<Entry> merged(changes.begin(), changes.end());
  for (const Entry& entry : entries()) {
    if (!changes.contains(entry.first) && !changes.contains(std::string(kind_name_of(entry.first)))) {
      merged.push_back(entry);
    }
  }
  std::ranges::sort(merged);
  Table table;
  table.entries_ = std::make_shared<const std::vector<Entry>>(std::move(merged));
  return table;
}

bool operator==(const Table& a, const Table& b) {
  return a.entries_ == b.entries_ || std::ranges::equal(a.entries(), b.entries());
}

}  // namespace overland
