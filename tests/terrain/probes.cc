#include "tests/terrain/probes.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <stdexcept>

#include "terrain/geo/plane_geometry.h"

namespace overland::test {

std::vector<std::string> types_of(const World& world) {
  std::vector<std::string> types;
  for (const TypeReport& type : world.report().types) {
    types.push_back(type.type);
  }
  return types;
}

double length_of(const World& world, const std::string& type) {
  const auto found = std::ranges::find(world.report().types, type, &TypeReport::type);
  return found == world.report().types.end() ? 0 : found->length_m;
}

std::vector<Piece> pieces_at(const World& world, double x, double y, double radius_m) {
  std::vector<Piece> pieces;
  world.features().pieces_in(Box::around(on_ellipsoid({x, y}), radius_m), false, pieces);
  return pieces;
}

std::vector<PlaneSegment> edges_of(const Piece& piece) {
  std::vector<PlaneSegment> edges;
  for (std::uint32_t i = 1; i < piece.vertices.size(); ++i) {
    if (std::ranges::count(piece.run_ends, i) == 0) {
      edges.push_back({local(piece.vertices[i - 1]), local(piece.vertices[i])});
    }
  }
  return edges;
}

std::vector<std::string> areas_at(const World& world, double x, double y) {
  std::set<std::string> types;
  for (const Piece& piece : pieces_at(world, x, y, 1)) {
    const auto crossings = std::ranges::count_if(edges_of(piece), [&](const PlaneSegment& edge) {
      return (edge.from.y < y) != (edge.to.y < y) &&
             lerp(edge.from, edge.to, (y - edge.from.y) / (edge.to.y - edge.from.y)).x < x;
    });
    if (piece.is_area && crossings % 2 == 1) {
      types.insert(world.features().type_names()[world.features().all()[piece.feature].type]);
    }
  }
  return {types.begin(), types.end()};
}

bool is_in_area(const World& world, double x, double y) { return !areas_at(world, x, y).empty(); }

bool is_water(const World& world, double x, double y) {
  return std::ranges::count(areas_at(world, x, y), "water") > 0;
}

const Feature& line_at(const World& world, double x, double y) {
  const auto vertices = world.network().vertices();
  for (const Segment& segment : world.network().segments()) {
    const PlaneSegment flat{local(vertices[segment.from].position), local(vertices[segment.to].position)};
    if (squared_distance(flat, PlanePoint{x, y}) < 0.01) {
      return world.features().all()[segment.feature];
    }
  }
  throw std::runtime_error(fmt::format("no line passes through {}, {}", x, y));
}

std::string picture_of(const World& world, double half_m, int across) {
  const auto symbol_at = [&](double x, double y) {
    const std::vector<std::string> types = areas_at(world, x, y);
    for (const auto& [type, symbol] :
         {std::pair("water", '~'), std::pair("unmapped", '?'), std::pair("building", '#')}) {
      if (std::ranges::count(types, type) > 0) {
        return symbol;
      }
    }
    return types.empty() ? '.' : '*';
  };
  const auto middle_m = [&](int cell) { return half_m * ((2.0 * cell + 1) / across - 1); };
  std::string picture;
  for (int row = 0; row < across; ++row) {
    picture += '\n';
    for (int column = 0; column < across; ++column) {
      picture += symbol_at(middle_m(column), -middle_m(row));
    }
  }
  return picture;
}

std::vector<std::string> sentences_of(const std::vector<LeftOutReport>& reports) {
  std::vector<std::string> sentences(reports.size());
  std::ranges::transform(reports, sentences.begin(), [](const LeftOutReport& report) {
    return fmt::format("{} {}", report.count, report.reason);
  });
  return sentences;
}

}  // namespace overland::test
