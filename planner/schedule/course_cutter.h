#pragma once

#include <span>
#include <unordered_map>
#include <vector>

#include "planner/trajectory/course.h"
#include "terrain/world.h"

namespace overland {

// Two stations of a cut course are at least this far apart, unless they were nearer before.
constexpr double kLeastCutM = 0.05;

// A distance along a course, moved back to a station or away from one, so that a cut can be made there.
double cuttable_m(const Course& course, double at_m);

// Puts more stations on a course. They lie on the ground, with others beside them wherever a segment would
// otherwise leave it. It keeps the heights that it reads, so it serves one thread at a time.
class CourseCutter {
 public:
  // Both must outlive this.
  CourseCutter(const Course& course, const World& world) : course_(course), world_(world) {}

  // The course as far as the last of some rising distances, with a station at exactly each of them.
  // Distances are as they were, and legs that would end later end there.
  Course cut(std::span<const double> at_m);

 private:
  struct Height {
    double at_m = 0;
    double height_m = 0;
  };

  Station station_at(std::size_t segment, double at_m) const;
  const std::vector<Height>& ground_along(std::size_t segment);
  void reach(std::size_t segment, const Station& next, double at_m, bool has_left_chord, Course& cut);

  const Course& course_;
  const World& world_;
  std::unordered_map<std::size_t, std::vector<Height>> ground_;
};

}  // namespace overland
