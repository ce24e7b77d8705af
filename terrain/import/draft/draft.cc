#include "terrain/import/draft/draft.h"

#include <fmt/format.h>

namespace overland {
namespace {

constexpr std::size_t kMaxTypes = 10'000;

}  // namespace

TypeIndex Draft::add_type(const std::string& type) {
  const auto [known, is_new] = types_.try_emplace(type, static_cast<TypeIndex>(type_names.size()));
  if (is_new) {
    type_names.push_back(type);
  }
  if (type_names.size() > kMaxTypes) {
    throw Failure(ErrorKind::kOverLimit,
                  fmt::format("the features have over {} types, such as {}; give them fewer with rules in a "
                              "world file",
                              kMaxTypes, type));
  }
  return known->second;
}

FeatureIndex Draft::add(Feature feature, const std::string& type) {
  feature.type = add_type(type);
  if (feature.road_attributes) {
    feature.road_attributes = *road_attributes_.insert(feature.road_attributes).first;
  }
  features.push_back(std::move(feature));
  return static_cast<FeatureIndex>(features.size() - 1);
}

}  // namespace overland
