#include "planner/units/weakest.h"

#include <algorithm>
#include <map>
#include <set>

#include "planner/model/load.h"
#include "planner/model/type_list.h"

namespace overland {
namespace {

using Names = std::set<std::string>;

double power_kw_per_t(const Mobility& mobility) { return mobility.power_kw / mobility.mass_t; }

// Zero is no limit.
double tighter(double a, double b) { return a == 0 || b == 0 ? a + b : std::min(a, b); }

void take_worse_numbers(const Mobility& a, const Mobility& b, Mobility& worse) {
  for (const auto field :
       {&Mobility::max_grade_up_percent, &Mobility::max_grade_down_percent, &Mobility::max_side_slope_percent,
        &Mobility::top_speed_kmh, &Mobility::max_reverse_speed_kmh}) {
    worse.*field = std::min(a.*field, b.*field);
  }
  for (const auto field :
       {&Mobility::turning_radius_m, &Mobility::clearance_m, &Mobility::cross_country_penalty,
        &Mobility::tight_turn_time_s, &Mobility::verge_penalty_s, &Mobility::width_m, &Mobility::height_m,
        &Mobility::length_m, &Mobility::mass_t}) {
    worse.*field = std::max(a.*field, b.*field);
  }
  for (const auto field : {&Mobility::max_acceleration_mps2, &Mobility::max_braking_mps2,
                           &Mobility::max_lateral_acceleration_mps2}) {
    worse.*field = tighter(a.*field, b.*field);
  }
  for (const auto field : {&Mobility::swims, &Mobility::ignore_traffic_rules, &Mobility::pedestrian,
                           &Mobility::uses_farm_tracks}) {
    worse.*field = a.*field && b.*field;
  }
  worse.axle_load_t = std::max(axle_load_t(a), axle_load_t(b));
  worse.load_class = std::max(load_class(a), load_class(b));
  worse.tracked = load_class(b) > load_class(a) ? b.tracked : a.tracked;
  worse.power_kw = worse.mass_t * std::min(power_kw_per_t(a), power_kw_per_t(b));
  worse.fording_depth_m =
      a.swims == b.swims ? std::min(a.fording_depth_m, b.fording_depth_m) : (a.swims ? b : a).fording_depth_m;
}

void take_worse_types(const Mobility& a, const Mobility& b, Mobility& worse) {
  Names named;
  for (const auto list : {&Mobility::preferred_types, &Mobility::forbidden_types, &Mobility::impassable_types,
                          &Mobility::passable_types}) {
    named.insert((a.*list).begin(), (a.*list).end());
    named.insert((b.*list).begin(), (b.*list).end());
    (worse.*list).clear();
  }
  for (const std::string& type : named) {
    const auto blocks = [&](const Mobility& one) {
      return closeness(one.impassable_types, type) > closeness(one.passable_types, type);
    };
    (blocks(a) || blocks(b) ? worse.impassable_types : worse.passable_types).push_back(type);
    if (closeness(a.preferred_types, type) > 0 && closeness(b.preferred_types, type) > 0 && !blocks(a) &&
        !blocks(b)) {
      worse.preferred_types.push_back(type);
    }
    if (closeness(a.forbidden_types, type) > 0 || closeness(b.forbidden_types, type) > 0) {
      worse.forbidden_types.push_back(type);
    }
  }
  worse.impassable_is_absolute = a.impassable_is_absolute || b.impassable_is_absolute;
}

template <class Worse>
Table merged(const Table& a, const Table& b, const Worse& worse_for) {
  std::map<std::string, double> entries;
  for (const Table* table : {&a, &b}) {
    for (const Table::Entry& entry : table->entries()) {
      entries[entry.first] = worse_for(entry.first);
    }
  }
  return Table().with(entries);
}

void take_worse_going(const Mobility& a, const Mobility& b, Mobility& worse) {
  const auto speed_kmh = [](const Mobility& one, const std::string& type) {
    return one.speed_by_type_kmh.find(type).value_or(
        one.speed_by_type_kmh.find("ground").value_or(kFastestKmh));
  };
  const auto time_factor = [](const Mobility& one, const std::string& type) {
    const double usual =
        kind_name_of(type) == "road" ? 1 : one.time_factor_by_type.find("ground").value_or(1);
    return one.time_factor_by_type.find(type).value_or(usual);
  };
  worse.speed_by_type_kmh = merged(a.speed_by_type_kmh, b.speed_by_type_kmh, [&](const std::string& type) {
    return std::min(speed_kmh(a, type), speed_kmh(b, type));
  });
  worse.time_factor_by_type =
      merged(a.time_factor_by_type, b.time_factor_by_type,
             [&](const std::string& type) { return std::max(time_factor(a, type), time_factor(b, type)); });
  worse.speed_by_surface_kmh =
      merged(a.speed_by_surface_kmh, b.speed_by_surface_kmh, [&](const std::string& surface) {
        return std::min(a.speed_by_surface_kmh.find(surface).value_or(kFastestKmh),
                        b.speed_by_surface_kmh.find(surface).value_or(kFastestKmh));
      });
  // A raster has one rule, and the first range that holds a value decides. So closed ranges go first.
  for (const RasterRule& rule : b.rasters) {
    const auto same = std::ranges::find(worse.rasters, rule.raster, &RasterRule::raster);
    if (same == worse.rasters.end()) {
      worse.rasters.push_back(rule);
    } else if (*same != rule) {
      std::ranges::copy(rule.ranges, std::back_inserter(same->ranges));
      std::ranges::stable_partition(same->ranges, &RasterRange::closed);
    }
  }
}

}  // namespace

std::vector<std::size_t> kinds_of(std::span<const Member> members) {
  std::vector<std::size_t> kinds;
  for (std::size_t i = 0; i < members.size(); ++i) {
    if (std::ranges::none_of(kinds,
                             [&](std::size_t kind) { return members[kind].mover == members[i].mover; })) {
      kinds.push_back(i);
    }
  }
  return kinds;
}

Mover moving_as(const Mover& route, const Mover& member) {
  Mover mover = route;
  mover.mobility = member.mobility;
  mover.metric = member.metric;
  mover.metric_parameters = member.metric_parameters;
  return mover;
}

Mover weakest_of(const Unit& unit) {
  const std::vector<std::size_t> kinds = kinds_of(unit.members);
  const std::size_t slowest = std::ranges::min(
      kinds, {}, [&](std::size_t kind) { return power_kw_per_t(unit.members[kind].mover.mobility); });
  Mover weakest = moving_as(unit.route.mover, unit.members[slowest].mover);
  for (const std::size_t kind : kinds) {
    if (kind != slowest) {
      const Mobility so_far = weakest.mobility;
      const Mobility& other = unit.members[kind].mover.mobility;
      take_worse_numbers(so_far, other, weakest.mobility);
      take_worse_types(so_far, other, weakest.mobility);
      take_worse_going(so_far, other, weakest.mobility);
    }
  }
  return weakest;
}

}  // namespace overland
