#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace overland {

// Rewrites what editors and the Overpass API save and libosmium does not know. The text must not end inside
// an element. Throws std::runtime_error at Overpass's remark that a query was stopped.
//
// - `action="delete"` on an object becomes `visible="false"`.
// - An `<osm>` element with no version gets one.
// - A `<center>` becomes a `<bounds>`, which is ignored.
// - The vertices that `out geom` puts inside a relation's member become node members that follow it. Their
//   role is kVertexRole, and their ids are their places.
void standardise_osm_xml(std::string& text);

constexpr std::string_view kVertexRole = "@vertex";

// In ten-millionths of a degree.
struct VertexPlace {
  std::int32_t longitude = 0;
  std::int32_t latitude = 0;
};
// Of a member with kVertexRole. Id 0 is a vertex that was clipped, and has no place.
VertexPlace place_of_vertex(std::int64_t id);

}  // namespace overland
