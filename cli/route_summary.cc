#include "cli/route_summary.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <vector>

#include "cli/output.h"
#include "engine/formats/path_parts.h"

namespace overland {
namespace {

// "WAY_OFF_ROAD" gives "off road".
std::string words_of(const std::string& value_name) {
  std::string words = short_name(value_name);
  std::ranges::replace(words, '_', ' ');
  return words;
}

std::string length_text(double length_m) {
  return length_m < 1000 ? fmt::format("{:.0f} m", length_m) : fmt::format("{:.2f} km", length_m / 1000);
}

std::string duration_text(double duration_s) {
  const long seconds = std::lround(duration_s);
  return seconds < 3600 ? fmt::format("{} min {} s", seconds / 60, seconds % 60)
                        : fmt::format("{} h {} min", seconds / 3600, seconds / 60 % 60);
}

// Seconds on the scenario's clock as hours, minutes and seconds. The hours run on past 24.
std::string clock_text(double time_s) {
  const long seconds = std::lround(std::abs(time_s));
  return fmt::format("{}{}:{:02}:{:02}", time_s < 0 ? "-" : "", seconds / 3600, seconds / 60 % 60,
                     seconds % 60);
}

std::string timetable_text(const v1::Path& path, double late_s) {
  double waits_s = 0;
  for (int i = 1; i < path.points_size(); ++i) {
    const bool stands = path.points(i).distance_m() == path.points(i - 1).distance_m();
    waits_s += stands ? path.points(i).time_s() - path.points(i - 1).time_s() : 0;
  }
  if (path.depart_at_s() == 0 && waits_s == 0 && late_s == 0) {
    return "";
  }
  return fmt::format("  times    leaves {}, arrives {}{}{}\n", clock_text(path.depart_at_s()),
                     clock_text(path.depart_at_s() + path.duration_s()),
                     waits_s > 0 ? ", waits " + duration_text(waits_s) : "",
                     late_s > 0 ? ", late by " + duration_text(late_s) : "");
}

std::string turn_text(double turn_deg) {
  const double size_deg = std::abs(turn_deg);
  if (size_deg < 20 || size_deg > 165) {
    return size_deg < 20 ? "go on" : "turn round";
  }
  const char* const side = turn_deg > 0 ? "right" : "left";
  return fmt::format("{} {}", size_deg < 50 ? "bear" : (size_deg < 125 ? "turn" : "sharp"), side);
}

std::string road_text(const v1::Step& step) {
  std::string way = words_of(v1::Way_Name(step.way()));
  if (step.type().empty()) {
    return way;
  }
  std::vector<std::string> notes;
  if (!step.name().empty()) {
    notes.push_back(step.type());
  }
  if (step.way() == v1::WAY_BRIDGE || step.way() == v1::WAY_TUNNEL) {
    notes.push_back(std::move(way));
    notes.insert(notes.end(), step.feature_ids().begin(), step.feature_ids().end());
  }
  const std::string& title = step.name().empty() ? step.type() : step.name();
  return printable(notes.empty() ? title : fmt::format("{} ({})", title, fmt::join(notes, ", ")));
}

// Of one entity's plan or a unit's.
template <class Plan>
std::string moved_stops_text(const Plan& plan) {
  std::string text;
  if (plan.start_offset_m() > 0) {
    text += fmt::format("  moved    the start, {:.1f} m\n", plan.start_offset_m());
  }
  for (int i = 0; i < plan.via_offsets_m_size(); ++i) {
    if (plan.via_offsets_m(i) > 0) {
      text += fmt::format("  moved    via point {}, {:.1f} m\n", i + 1, plan.via_offsets_m(i));
    }
  }
  if (plan.goal_offset_m() > 0) {
    text += fmt::format("  ends     {:.1f} m from the goal\n", plan.goal_offset_m());
  }
  return text;
}

}  // namespace

std::string summarise(const v1::MakePathResponse& response) {
  if (!response.has_path()) {
    return fmt::format("No route ({}). {}\n", words_of(v1::Outcome_Name(response.outcome())),
                       printable(response.detail()));
  }
  const v1::Path& path = response.path();
  const bool whole = response.outcome() == v1::OUTCOME_FOUND;
  std::string text = fmt::format("{}: {} in {}\n", whole ? "Route" : "Partial route",
                                 length_text(path.length_m()), duration_text(path.duration_s()));
  if (!response.detail().empty()) {
    text += fmt::format("  {}\n", printable(response.detail()));
  }
  text += timetable_text(path, response.late_s());
  std::vector<std::string> ways;
  for (const v1::WayLength& share : path.length_by_way()) {
    ways.push_back(fmt::format("{} {}", words_of(v1::Way_Name(share.way())), length_text(share.length_m())));
  }
  if (!ways.empty()) {
    text += fmt::format("  ways     {}\n", fmt::join(ways, ", "));
  }
  text += fmt::format("  climb    {:.0f} m up, {:.0f} m down, steepest {:.0f}%\n", path.ascent_m(),
                      path.descent_m(), path.steepest_grade_percent());
  if (path.exposed_m() > 0) {
    text += fmt::format("  in view  {}\n", length_text(path.exposed_m()));
  }
  text += moved_stops_text(response);
  for (const v1::Path& other : response.alternatives()) {
    text += fmt::format("  or       {} in {}, at {:+.0f}% cost{}\n", length_text(other.length_m()),
                        duration_text(other.duration_s()), 100 * (other.cost() / path.cost() - 1),
                        other.exposed_m() > 0 ? ", " + length_text(other.exposed_m()) + " in view" : "");
  }
  const v1::Statistics& statistics = response.statistics();
  return text +
         fmt::format("  points   {}, {} of them tight turns\n  search   {} nodes {} m apart, in {:.1f} ms\n",
                     path.points_size(), std::ranges::count_if(path.points(), &v1::PathPoint::tight_turn),
                     statistics.nodes_expanded(), statistics.node_spacing_m(), statistics.planning_time_ms());
}

std::string march_summary(const v1::UnitPlan& plan) {
  if (!plan.has_route()) {
    return fmt::format("no route ({}). {}\n", words_of(v1::Outcome_Name(plan.outcome())),
                       printable(plan.detail()));
  }
  std::string text = fmt::format("{} at up to {:.3g} km/h; {} long in column, and passes in {}\n",
                                 length_text(plan.route().length_m()), plan.speed_kmh(),
                                 length_text(plan.length_m()), duration_text(plan.pass_time_s()));
  if (!plan.detail().empty()) {
    text += fmt::format("  {}\n", printable(plan.detail()));
  }
  if (plan.late_s() > 0) {
    text += fmt::format("  It is late by {}.\n", duration_text(plan.late_s()));
  }
  text += moved_stops_text(plan);
  text += fmt::format("{:>10}{:>10}{:>10}\n", "distance", "arrives", "clears");
  for (const v1::MarchTableRow& row : plan.march_table()) {
    text += fmt::format("{:>10} {:>9} {:>9}  {}\n", length_text(row.distance_m()), clock_text(row.arrive_s()),
                        clock_text(row.clear_s()), printable(row.name()));
  }
  return text;
}

std::string route_card(const v1::Path& path) {
  std::string card;
  double at_m = 0;
  for (const v1::Step& step : path.steps()) {
    card += fmt::format("{:>10}  {:<11}  {}, for {} in {}\n", length_text(at_m),
                        card.empty() ? "start" : turn_text(step.turn_deg()), road_text(step),
                        length_text(step.length_m()), duration_text(step.duration_s()));
    at_m += step.length_m();
  }
  return card + fmt::format("{:>10}  arrive\n", length_text(at_m));
}

}  // namespace overland
