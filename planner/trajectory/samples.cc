#include "planner/trajectory/samples.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/error.h"

namespace overland {
namespace {

constexpr double kLeastGapM = 0.02;
constexpr double kLeastCruiseGapM = 1;
constexpr double kOnGroundM = 0.03;

Sample at_station(const Course& course, std::size_t i) {
  const Station& station = course.stations[i];
  return {.station = i,
          .surface = station.surface,
          .height_m = station.height_m,
          .tight_turn = station.tight_turn};
}

// The height is interpolated between the stations.
Sample between_stations(const Course& course, std::size_t i, double offset_m, Geodetic& place) {
  place = to_geodetic(course.stations[i].surface + offset_m * course.directions[i]);
  const double height_m =
      std::lerp(course.stations[i].height_m, course.stations[i + 1].height_m, offset_m / course.length_m(i));
  return {.station = i, .offset_m = offset_m, .surface = to_surface(place), .height_m = height_m};
}

double ground_under(const Course& course, const Sample& sample, Geodetic place, const World& world) {
  return is_span(course.stations[sample.station].way) ? sample.height_m
                                                      : world.height_m(place).value_or(sample.height_m);
}

// A long segment gets a point where cruising begins and ends, so that speeds can be interpolated. Only where
// the segment touches the ground, since moving it up or down might take the rest of it too far away.
void add_cruise_ends(const Course& course, std::size_t i, const std::array<double, 2>& cruise_m,
                     const World& world, std::vector<Sample>& samples) {
  for (const double offset_m : cruise_m) {
    if (offset_m - samples.back().offset_m < kLeastCruiseGapM ||
        course.length_m(i) - offset_m < kLeastCruiseGapM) {
      continue;
    }
    Geodetic place;
    const Sample sample = between_stations(course, i, offset_m, place);
    if (std::abs(ground_under(course, sample, place, world) - sample.height_m) <= kOnGroundM) {
      samples.push_back(sample);
    }
  }
}

std::vector<Sample> every_station(const Course& course, const Timing& timing, const World& world) {
  std::vector<Sample> samples;
  samples.reserve(course.stations.size() + 16);
  for (std::size_t i = 0; i <= course.last(); ++i) {
    samples.push_back(at_station(course, i));
    if (const auto cruise_m = i < course.last() ? timing.uneven_at_m(i) : std::nullopt) {
      add_cruise_ends(course, i, *cruise_m, world, samples);
    }
  }
  return samples;
}

bool ends_a_leg(const Course& course, std::size_t i) {
  return i == 0 || std::ranges::binary_search(course.leg_ends, i);
}

bool is_always_delivered(const Course& course, const Timing& timing, std::size_t i) {
  return ends_a_leg(course, i) || timing.stands_s(i) > 0 ||
         course.stations[i].reversing != course.stations[i - 1].reversing;
}

std::vector<Sample> control_points(const Course& course, const Timing& timing) {
  std::vector<Sample> samples;
  for (std::size_t i = 0; i <= course.last(); ++i) {
    if (course.stations[i].control_point || course.stations[i].tight_turn || ends_a_leg(course, i) ||
        timing.stands_s(i) > 0) {
      samples.push_back(at_station(course, i));
    }
  }
  return samples;
}

// A tight turn marks the point before it, because the segment that leaves that point includes the wait.
std::vector<Sample> evenly_spaced(const Course& course, const Timing& timing, double spacing_m,
                                  const World& world) {
  if (course.distance_m.back() / spacing_m > kMaxSpacedPoints) {
    throw Failure(ErrorKind::kOverLimit,
                  fmt::format("point_spacing_m: {} m along {:.0f} m is over {} points; give a wider spacing",
                              spacing_m, course.distance_m.back(), kMaxSpacedPoints));
  }
  std::vector<Sample> samples;
  std::size_t count = 1;
  for (std::size_t i = 0; i < course.last(); ++i) {
    if (is_always_delivered(course, timing, i)) {
      samples.push_back(at_station(course, i));
    }
    samples.back().tight_turn = samples.back().tight_turn || course.stations[i].tight_turn;
    const double from_m = is_always_delivered(course, timing, i) ? kLeastGapM : 0;
    const double to_m = course.length_m(i) - (is_always_delivered(course, timing, i + 1) ? kLeastGapM : 0);
    for (; static_cast<double>(count) * spacing_m < course.distance_m[i + 1]; ++count) {
      const double offset_m = static_cast<double>(count) * spacing_m - course.distance_m[i];
      if (offset_m >= from_m && offset_m <= to_m) {
        Geodetic place;
        Sample& sample = samples.emplace_back(between_stations(course, i, offset_m, place));
        sample.height_m = ground_under(course, sample, place, world);
      }
    }
  }
  samples.push_back(at_station(course, course.last()));
  return samples;
}

// A wait is two points at one place.
std::vector<Sample> with_waits(std::vector<Sample> samples, const Timing& timing) {
  const auto waits = [&](const Sample& sample) {
    return sample.offset_m == 0 && timing.stands_s(sample.station) > 0;
  };
  if (std::ranges::none_of(samples, waits)) {
    return samples;
  }
  std::vector<Sample> doubled;
  for (const Sample& sample : samples) {
    doubled.push_back(sample);
    if (waits(sample)) {
      doubled.emplace_back(sample).ends_a_wait = true;
    }
  }
  return doubled;
}

}  // namespace

std::vector<Sample> choose_samples(const Course& course, const Timing& timing, const World& world,
                                   const PathOptions& options) {
  if (options.control_points_only) {
    return with_waits(control_points(course, timing), timing);
  }
  return with_waits(options.point_spacing_m ? evenly_spaced(course, timing, *options.point_spacing_m, world)
                                            : every_station(course, timing, world),
                    timing);
}

}  // namespace overland
