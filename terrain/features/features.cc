#include "terrain/features/features.h"

#include <algorithm>
#include <numeric>

namespace overland {

void PieceStore::start(FeatureIndex feature, bool is_area) {
  entries_.push_back({feature, is_area, static_cast<std::uint32_t>(run_ends_.size()), 0, vertices_.size()});
}

void PieceStore::add_run(std::span<const Geocentric> vertices) {
  vertices_.insert(vertices_.end(), vertices.begin(), vertices.end());
  run_ends_.push_back(static_cast<std::uint32_t>(vertices_.size() - entries_.back().first_vertex));
  ++entries_.back().runs;
}

Piece PieceStore::operator[](std::size_t index) const {
  const Entry& entry = entries_[index];
  const auto run_ends = std::span(run_ends_).subspan(entry.first_run, entry.runs);
  return {entry.feature, entry.is_area, std::span(vertices_).subspan(entry.first_vertex, run_ends.back()),
          run_ends};
}

Features::Features(std::vector<Feature> features, std::vector<std::string> type_names, PieceStore pieces)
    : features_(std::move(features)),
      type_names_(std::move(type_names)),
      by_id_(features_.size()),
      pieces_(std::move(pieces)),
      roads_(shelve(true)),
      others_(shelve(false)) {
  std::iota(by_id_.begin(), by_id_.end(), 0);
  std::ranges::stable_sort(by_id_, {}, [&](FeatureIndex i) { return std::string_view(features_[i].id); });
}

Features::Shelf Features::shelve(bool roads) const {
  Shelf shelf;
  std::vector<Box> boxes;
  for (std::uint32_t i = 0; i < pieces_.size(); ++i) {
    if ((features_[pieces_[i].feature].kind == Kind::kRoad) != roads) {
      continue;
    }
    shelf.pieces.push_back(i);
    boxes.push_back(Box::around(pieces_[i].vertices).with_bulge());
  }
  shelf.index = BoxIndex(boxes);
  return shelf;
}

std::vector<FeatureIndex> Features::with_id(std::string_view id) const {
  const auto found = std::ranges::equal_range(
      by_id_, id, {}, [&](FeatureIndex i) { return std::string_view(features_[i].id); });
  if (found.empty() && id.find('/') == std::string_view::npos) {
    return with_id("way/" + std::string(id));
  }
  return {found.begin(), found.end()};
}

void Features::pieces_in(const Box& box, bool with_roads, std::vector<Piece>& found) const {
  std::vector<std::uint32_t> near;
  const auto take_from = [&](const Shelf& shelf) {
    near.clear();
    shelf.index.find(box, near);
    for (const std::uint32_t i : near) {
      found.push_back(pieces_[shelf.pieces[i]]);
    }
  };
  take_from(others_);
  if (with_roads) {
    take_from(roads_);
  }
}

}  // namespace overland
