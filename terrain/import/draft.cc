#include "terrain/import/draft.h"

#include <fmt/format.h>

namespace overland {
namespace {

constexpr std::size_t kMaxTypes = 10'000;

}  // namespace

FeatureIndex Draft::add(Feature feature, const std::string& type) {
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
  feature.type = known->second;
  features.push_back(std::move(feature));
  return static_cast<FeatureIndex>(features.size() - 1);
}

}  // namespace overland
