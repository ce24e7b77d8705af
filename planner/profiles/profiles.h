#pragma once

#include <filesystem>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/error.h"
#include "planner/metrics/registry.h"
#include "planner/model/mobility.h"
#include "planner/model/overrides.h"
#include "planner/model/request.h"
#include "planner/profiles/conditions.h"
#include "terrain/world.h"

namespace overland {

constexpr std::string_view kDefaultProfile = "offroad";

// A profile in some conditions.
struct Variant {
  Conditions conditions;
  Mobility mobility;
};

// A named kind of entity.
struct Profile {
  std::string name;
  std::string description;
  Mobility mobility;
  std::string metric;
  MetricParameters metric_parameters;       // For that metric only.
  std::map<std::string, Variant> variants;  // By the name of the conditions.
};

// Who moves, as a request says it.
struct MoverChoice {
  std::string profile;                 // Empty: kDefaultProfile.
  std::string metric;                  // Empty: the profile's.
  MetricParameters metric_parameters;  // Laid over the profile's, if the metric is the profile's.
  MobilityOverrides mobility;          // Laid over the conditions.
  std::string conditions;              // Empty: none.
};

// The profiles on offer. Immutable and thread-safe.
class ProfileSet {
 public:
  // Holds the built-in profiles.
  ProfileSet();

  // The built-in profiles with a world's own, from TOML files and folders of them, in any order. A profile
  // takes its file's name, and one with a built-in's name replaces it. Errors name the file and the key.
  static Expected<ProfileSet> load(std::span<const std::filesystem::path> paths, const World& world,
                                   const MetricRegistry& metrics);

  std::span<const Profile> all() const { return profiles_; }  // Sorted by name.
  const Profile* find(std::string_view name) const;           // Null if there is none.

  // Leaves the move type and overlay at their defaults. An error begins with the request's field, such as
  // "profile" or "mobility.clearance_m". MetricRegistry::make checks the metric and its parameters.
  Expected<Mover> make_mover(const MoverChoice& choice, const World& world) const;

 private:
  std::vector<Profile> profiles_;
};

}  // namespace overland
