#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "terrain/features/feature.h"
#include "terrain/geo/box_index.h"
#include "terrain/geo/coordinates.h"

namespace overland {

// A part of a feature's shape with a few dozen vertices at most, so that work near a place never
// depends on how large the whole feature is. Vertices lie on the ellipsoid.
// A line that has a width, other than a road, has area pieces that cover that width.
struct Piece {
  FeatureIndex feature = 0;
  bool is_area = false;
  std::span<const Geocentric> vertices;
  // One past the last vertex of each run. A line has one run. An area's runs are rings, filled even-odd,
  // and each repeats its first vertex at its end.
  std::span<const std::uint32_t> run_ends;
};

// Pieces, packed one after another.
class PieceStore {
 public:
  void start(FeatureIndex feature, bool is_area);
  void add_run(std::span<const Geocentric> vertices);  // To the piece last started.

  std::size_t size() const { return entries_.size(); }
  Piece operator[](std::size_t index) const;  // Good until the store next changes.

 private:
  struct Entry {
    FeatureIndex feature = 0;
    bool is_area = false;
    std::uint32_t first_run = 0;
    std::uint32_t runs = 0;
    std::size_t first_vertex = 0;
  };

  std::vector<Entry> entries_;
  std::vector<Geocentric> vertices_;
  std::vector<std::uint32_t> run_ends_;
};

// A world's vector data. Immutable and thread-safe.
class Features {
 public:
  Features() = default;
  Features(std::vector<Feature> features, std::vector<std::string> type_names, PieceStore pieces);

  std::span<const Feature> all() const { return features_; }
  std::span<const std::string> type_names() const { return type_names_; }
  // In rising order. A section of a road is found by the road's id, and by that of the gate or bridge that
  // made it. A bare number also finds the OSM way that has it.
  std::vector<FeatureIndex> with_id(std::string_view id) const;

  // Appends at least every piece that reaches into a box, in an order that depends only on the pieces.
  // Roads have pieces only when `with_roads` is set.
  void pieces_in(const Box& box, bool with_roads, std::vector<Piece>& found) const;

 private:
  struct PieceIndex {
    std::vector<std::uint32_t> pieces;
    BoxIndex index;
  };
  struct IdEntry {
    FeatureIndex feature = 0;
    std::uint32_t which = 0;  // Zero for its own id, and then its section ids in turn.
  };

  PieceIndex index_pieces(bool roads) const;
  std::string_view id_of(IdEntry entry) const;

  std::vector<Feature> features_;
  std::vector<std::string> type_names_{"ground"};
  std::vector<IdEntry> by_id_;
  PieceStore pieces_;
  PieceIndex roads_;
  PieceIndex others_;
};

}  // namespace overland
