#include "terrain/world.h"

#include <cmath>
#include <map>
#include <mutex>

#include "terrain/elevation/survey.h"
#include "terrain/gaps.h"
#include "terrain/network_heights.h"
#include "terrain/thinned_network.h"
#include "terrain/world_parts.h"

namespace overland {

// What is worked out on first use.
struct World::Memory {
  explicit Memory(const World& world) : heights(world) {}

  NetworkHeights heights;
  std::mutex surveying;
  std::optional<ElevationSurvey> survey;
  std::once_flag finding_gaps;
  std::optional<Gaps> gaps;
  std::mutex thinning;
  std::map<int, ThinnedNetwork> thinned;  // By the power of two.
};

World::World(std::shared_ptr<const WorldParts> parts)
    : parts_(std::move(parts)), memory_(std::make_unique<Memory>(*this)) {}

World::~World() = default;

const std::string& World::version() const { return parts_->version; }
const Features& World::features() const { return parts_->features; }
const Network& World::network() const { return parts_->network; }
std::span<const std::string> World::raster_names() const { return parts_->raster_names; }
std::span<const TurnRestriction> World::turn_restrictions() const { return parts_->turn_restrictions; }
const LandCoverRaster* World::land_cover() const {
  return parts_->land_cover ? &*parts_->land_cover : nullptr;
}
const WorldReport& World::report() const { return parts_->report; }

const ElevationSurvey& World::survey() const {
  const std::scoped_lock lock(memory_->surveying);
  if (!memory_->survey) {
    memory_->survey = survey_elevation(*parts_->elevation);
  }
  return *memory_->survey;
}

std::optional<double> World::height_m(Geodetic point) const {
  const float height = parts_->elevation->heights({&point, 1}).front();
  return std::isnan(height) ? std::nullopt : std::optional<double>(height);
}

const ThinnedNetwork& World::thinned_network(double longest_m) const {
  const int power = std::ilogb(longest_m);
  const std::scoped_lock lock(memory_->thinning);
  return memory_->thinned.try_emplace(power, *this, std::ldexp(1.0, power)).first->second;
}

const Gaps& World::gaps() const {
  std::call_once(memory_->finding_gaps, [this] { memory_->gaps.emplace(features(), network()); });
  return *memory_->gaps;  // NOLINT(bugprone-unchecked-optional-access): it has just been made.
}

SegmentHeights World::heights(SegmentIndex segment) const { return memory_->heights.of(segment); }

}  // namespace overland
