#include "terrain/import/osm/osm_turns.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

namespace overland {
namespace {

using Modes = std::array<bool, kAccessModes.size()>;

// The rule, such as "no_left_turn", for one class of vehicle. Empty if it is free to turn.
std::string rule_for(const Tags& tags, std::string_view vehicle) {
  const std::string exceptions = tags.word("except");
  const bool is_excepted =
      exceptions.find(vehicle) != std::string::npos || exceptions.find("motor_vehicle") != std::string::npos;
  for (const std::string_view suffix :
       {vehicle, std::string_view("motor_vehicle"), std::string_view("vehicle")}) {
    const std::string key = fmt::format("restriction:{}", suffix);
    if (tags.has(key) || tags.word("type") == key) {
      return is_excepted ? "" : tags.word(tags.has(key) ? key : "restriction");
    }
  }
  return is_excepted || !tags.is("type", {"restriction"}) ? "" : tags.word("restriction");
}

std::map<std::string, Modes> modes_by_rule(const Tags& tags) {
  std::map<std::string, Modes> modes;
  for (const auto& [mode, name] :
       {std::pair(AccessMode::kMotorcar, "motorcar"), std::pair(AccessMode::kHgv, "hgv")}) {
    const std::string rule = rule_for(tags, name);
    // A ban on turning at a red light bans no route.
    if ((rule.starts_with("no_") || rule.starts_with("only_")) && !rule.ends_with("on_red")) {
      modes[rule][static_cast<std::size_t>(mode)] = true;
    }
  }
  return modes;
}

struct Members {
  std::vector<const OsmWay*> from;
  std::vector<const OsmWay*> via;
  std::vector<const OsmWay*> to;
  std::optional<OsmId> via_node;
  bool lacks_via = false;
};

Members members_of(const OsmRelation& relation, const OsmData& data, const OsmFile& file) {
  Members members;
  for (const OsmMember& member : relation.members) {
    const OsmWay* way = member.is_way ? data.find_way(member.id, file) : nullptr;
    if (member.role == "via" && !member.is_way) {
      members.via_node = member.id;
    } else if (way == nullptr || way->nodes.empty()) {
      members.lacks_via = members.lacks_via || member.role == "via";
    } else if (member.role == "via") {
      members.via.push_back(way);
    } else if (is_among(member.role, {"from", "to"})) {
      (member.role == "from" ? members.from : members.to).push_back(way);
    }
  }
  return members;
}

// A node that two ways share, other than `except`.
std::optional<OsmId> junction_of(const OsmWay& a, const OsmWay& b, std::optional<OsmId> except) {
  const auto found = std::ranges::find_if(
      b.nodes, [&](OsmId id) { return id != except && std::ranges::count(a.nodes, id) > 0; });
  return found == b.nodes.end() ? std::nullopt : std::optional(*found);
}

// Lists the ways in the order in which they are driven. Empty if they do not meet.
std::optional<DraftTurn> turn_of(const OsmWay& from, const OsmWay& to, Members members, const OsmData& data,
                                 const OsmFile& file) {
  DraftTurn turn{.ways = {fmt::format("way/{}", from.id)}};
  const OsmWay* last = &from;
  std::optional<OsmId> junction;
  const bool is_through_node = members.via.empty();
  for (bool is_done = false; !is_done;) {
    const auto via = std::ranges::find_if(
        members.via, [&](const OsmWay* way) { return junction_of(*last, *way, junction).has_value(); });
    is_done = members.via.empty();
    if (!is_done && via == members.via.end()) {
      return std::nullopt;
    }
    const OsmWay* next = is_done ? &to : *via;
    junction = is_through_node && members.via_node ? members.via_node : junction_of(*last, *next, junction);
    const OsmNode* node = junction ? data.find_node(*junction, file) : nullptr;
    if (node == nullptr) {
      return std::nullopt;
    }
    turn.ways.push_back(fmt::format("way/{}", next->id));
    turn.junctions.push_back(node->position());
    std::erase(members.via, next);
    last = next;
  }
  return turn;
}

std::vector<DraftTurn> turns_of(const OsmRelation& relation, const OsmData& data, const OsmFile& file) {
  const Members members = members_of(relation, data, file);
  std::vector<DraftTurn> turns;
  for (const OsmWay* from : members.from) {
    for (const OsmWay* to : members.to) {
      if (auto turn = members.lacks_via ? std::nullopt : turn_of(*from, *to, members, data, file)) {
        turns.push_back(*std::move(turn));
      }
    }
  }
  return turns;
}

}  // namespace

void read_osm_turns(const OsmData& data, const OsmFile& file, const BoxIndex& terrain, Draft& draft) {
  Tags tags;
  for (const OsmRelation& relation : file.relations) {
    file.read_tags(relation, tags);
    for (const auto& [rule, modes] : modes_by_rule(tags)) {
      std::vector<DraftTurn> turns = turns_of(relation, data, file);
      if (turns.empty()) {
        ++draft.left_out[{file.name, "a turn restriction whose members are missing or do not meet"}];
      }
      for (DraftTurn& turn : turns) {
        if (terrain.overlaps(Box::around(turn.junctions))) {
          draft.turns.push_back({std::move(turn.ways), std::move(turn.junctions), modes,
                                 fmt::format("relation/{}", relation.id), rule, file.name});
        }
      }
    }
  }
}

}  // namespace overland
