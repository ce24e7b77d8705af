#include "tests/support/sketch.h"

#include <algorithm>
#include <cmath>
#include <sstream>
#include <stdexcept>

namespace overland::test {

struct Sketch::Squares {
  Squares(std::string_view drawing, double side_m) : square_m(side_m) {
    std::istringstream text{std::string(drawing)};
    for (std::string row; std::getline(text, row);) {
      std::erase(row, ' ');
      if (!row.empty()) {
        rows.push_back(row);
      }
    }
    if (rows.empty() ||
        std::ranges::any_of(rows, [&](const std::string& row) { return row.size() != rows[0].size(); })) {
      throw std::invalid_argument("a sketch needs rows of equal length");
    }
    size = square_m * PlanePoint{static_cast<double>(rows[0].size()), static_cast<double>(rows.size())};
    for (std::size_t row = 0; row < rows.size(); ++row) {
      for (std::size_t column = 0; column < rows[row].size(); ++column) {
        centres.push_back({(static_cast<double>(column) + 0.5) * square_m - size.x / 2,
                           size.y / 2 - (static_cast<double>(row) + 0.5) * square_m});
      }
    }
  }

  // A space off the map.
  char symbol(PlanePoint p) const {
    if (std::abs(p.x) >= size.x / 2 || std::abs(p.y) >= size.y / 2) {
      return ' ';
    }
    return rows[static_cast<std::size_t>((size.y / 2 - p.y) / square_m)]
               [static_cast<std::size_t>((p.x + size.x / 2) / square_m)];
  }

  Ground ground() const {
    return {.width_m = size.x,
            .length_m = size.y,
            .cell_m = square_m / 10,
            .height_m = [squares = *this](PlanePoint p) {
              const char here = squares.symbol(p);
              return here == '?' ? NAN : 500.0 + (here >= '1' && here <= '9' ? 10 * (here - '0') : 0);
            }};
  }

  // Joins each of some symbols to its neighbours: corner to corner only where they share no side neighbour.
  void draw_lines(std::string_view symbols, const std::string& type, Landscape& land) const {
    const auto drawn = [&](PlanePoint p) { return symbols.find(symbol(p)) != std::string_view::npos; };
    for (const PlanePoint centre : centres) {
      int neighbours = 0;
      for (const PlanePoint step :
           {PlanePoint{1, 0}, {0, 1}, {1, 1}, {1, -1}, {-1, 0}, {0, -1}, {-1, -1}, {-1, 1}}) {
        const PlanePoint next = centre + square_m * step;
        const bool round_a_corner =
            step.x * step.y != 0 && (drawn({next.x, centre.y}) || drawn({centre.x, next.y}));
        if (drawn(centre) && drawn(next) && !round_a_corner) {
          ++neighbours;
          if (step.x > 0 || step == PlanePoint{0, 1}) {
            land.line(type, {centre, next});
          }
        }
      }
      for (const PlanePoint step : {PlanePoint{1, 0}, {0, 1}, {-1, 0}, {0, -1}}) {
        if (drawn(centre) && neighbours <= 1 && symbol(centre + square_m * step) == ' ') {
          land.line(type, {centre, centre + square_m * step});
        }
      }
    }
  }

  bool bridges(PlaneSegment road) const {
    return std::ranges::any_of(
        centres, [&](PlanePoint p) { return symbol(p) == '=' && gap_m(p, road) < square_m / 2; });
  }

  double square_m;
  std::vector<std::string> rows;
  PlanePoint size;
  Line centres;
};

Sketch::Sketch(std::string_view drawing, double square_m) : Sketch(Squares(drawing, square_m)) {}

Sketch::Sketch(const Squares& squares) : Landscape(squares.ground()) {
  const std::map<char, std::string> areas{{'#', "building"}, {'@', "water"}, {'%', "landcover.forest"}};
  const PlanePoint half{squares.square_m / 2, squares.square_m / 2};
  for (const PlanePoint centre : squares.centres) {
    places_.emplace(squares.symbol(centre), centre);
    if (const auto type = areas.find(squares.symbol(centre)); type != areas.end()) {
      area(type->second, rectangle(centre - half, centre + half));
    }
  }
  squares.draw_lines("~=", "river", *this);
  squares.draw_lines("|", "barrier", *this);
  for (char from = 'a', to = 'b'; from < 'z'; ++from, ++to) {
    if (places_.contains(from) && places_.contains(to)) {
      line("road", {at(from), at(to)},
           squares.bridges({at(from), at(to)}) ? Tags{{"bridge", "yes"}} : Tags{});
    }
  }
}

PlanePoint Sketch::at(char symbol) const { return places_.at(symbol); }

PlanRequest Sketch::request(const std::string& profile, const MobilityOverrides& overrides) const {
  return request(at('S'), at('G'), profile, overrides);
}

Route Sketch::plan(const std::string& profile, const MobilityOverrides& overrides) const {
  return plan(request(profile, overrides));
}

}  // namespace overland::test
