// What a loaded world holds at a place, in the metres of files.h.
#pragma once

#include <string>
#include <vector>

#include "tests/terrain/files.h"

namespace overland::test {

std::vector<std::string> types_of(const World& world);  // Sorted.
double length_of(const World& world, const std::string& type);

std::vector<Piece> pieces_at(const World& world, double x, double y, double radius_m = 0);  // Without roads.
std::vector<PlaneSegment> edges_of(const Piece& piece);
std::vector<std::string> areas_at(const World& world, double x, double y);  // Their types, sorted.
bool is_in_area(const World& world, double x, double y);
bool is_water(const World& world, double x, double y);

// The feature of the network's segment that passes through a place. Throws if there is none.
const Feature& line_at(const World& world, double x, double y);

// Draws the areas from (-half_m, half_m) to (half_m, -half_m), each as the middle of a square: `~` is water,
// `?` unmapped ground, `#` a building, `*` any other area and `.` none. Every row starts a new line.
std::string picture_of(const World& world, double half_m, int across);

// Each is its count, a space and its reason.
std::vector<std::string> sentences_of(const std::vector<LeftOutReport>& reports);

}  // namespace overland::test
