#pragma once

#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace overland {

// Numbers by feature type or by surface. Immutable, so copies share their entries and cost next to nothing.
class Table {
 public:
  using Entry = std::pair<std::string, double>;

  // Sorted by name.
  std::span<const Entry> entries() const { return entries_ ? *entries_ : std::span<const Entry>(); }

  // The entry with this name, else the one for its kind: "road" serves "road.primary".
  std::optional<double> find(std::string_view name) const;

  // A copy in which `changes` hold. Naming a kind replaces the entries for all its classes.
  Table with(const std::map<std::string, double>& changes) const;

  friend bool operator==(const Table& a, const Table& b);

 private:
  std::shared_ptr<const std::vector<Entry>> entries_;
};

}  // namespace overland
