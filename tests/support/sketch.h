#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "tests/support/landscape.h"
#include "tests/support/route.h"

namespace overland::test {

// A landscape drawn as text, north up, with a symbol for each square. Spaces are ignored.
//
//   const Sketch map{R"(
//     S . ~ . G
//     . . ~ . .
//     . a = b .
//   )"};
//   EXPECT_THAT(map.plan("truck"), PassesThrough(map.at('=')));
//
//   .    open ground            ~  a river through neighbouring squares    #  a building
//   A-Z  a named place          |  a wall, likewise                        @  a lake
//   a-z  a road, in that order  =  a river, where the road is a bridge     %  forest
//   1-9  tens of metres higher  ?  a void
//
// A river or wall that ends in an outermost square runs on off the map. A gap in the alphabet breaks the
// road.
class Sketch : public Landscape {
 public:
  explicit Sketch(std::string_view drawing, double square_m = 100);

  // The centre of the first square with this symbol. Throws if there is none.
  PlanePoint at(char symbol) const;

  // From S to G.
  using Landscape::plan;
  using Landscape::request;
  PlanRequest request(const std::string& profile, const MobilityOverrides& overrides = {}) const;
  Route plan(const std::string& profile, const MobilityOverrides& overrides = {}) const;

 private:
  struct Squares;
  explicit Sketch(const Squares& squares);

  std::map<char, PlanePoint> places_;
};

}  // namespace overland::test
