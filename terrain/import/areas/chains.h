#pragma once

#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "terrain/gis/areas.h"
#include "terrain/import/areas/bounds.h"

namespace overland {

// A chain is a run of lines joined end to end. It is a ring if it comes back to its start.

inline bool is_closed(const Ring& chain) { return chain.front() == chain.back(); }

// Joins lines that share an end. Each chain runs in the direction of the first of its lines.
std::vector<Ring> joined(std::vector<Ring> lines);

// Moves the chains that are not rings into the result.
std::vector<Ring> take_open(std::vector<Ring>& chains);

struct ChainEnd {
  const Ring* chain = nullptr;
  bool is_last = false;
  PlanePoint at;
  double chain_length_m = 0;
  double longest_segment_m = 0;
  bool is_at_cut = false;  // It stops because the extract does, and not because a member is missing.

  // The unit direction in which the chain's last `over_m` metres lead to this end.
  PlanePoint heading(double over_m) const;
};

bool crosses_any(const PlaneSegment& line, std::span<const Ring> chains);

// Both ends of each chain that is not a ring. None is marked as being at the cut.
std::vector<ChainEnd> open_ends(std::span<const Ring> chains);

// Joins ends with straight lines, the cheapest pair first. `gap_cost` is empty for a pair that must stay
// apart.
std::vector<Ring> with_gaps_bridged(
    std::vector<Ring> chains, const std::function<bool(const ChainEnd&)>& is_at_cut,
    const std::function<std::optional<double>(const ChainEnd&, const ChainEnd&)>& gap_cost);

// The length of a gap, made dearer where it would close a chain that is far from being a ring.
double usual_gap_cost(const ChainEnd& a, const ChainEnd& b);

// Adds a vertex `reach_m` beyond each end of the open chains. It lies as near to the direction that
// `preferred` gives as it can without crossing a chain or, from outside, coming back over the cut.
void extend_ends(std::vector<Ring>& chains, double reach_m, const CutLine* cut,
                 const std::function<PlanePoint(const ChainEnd&)>& preferred);

}  // namespace overland
