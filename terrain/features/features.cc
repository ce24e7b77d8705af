#include "terrain/features/features.h"

#include <algorithm>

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
      pieces_(std::move(pieces)),
      roads_(index_pieces(true)),
      others_(index_pieces(false)) {
  by_id_.reserve(features_.size());
  for (FeatureIndex i = 0; i < features_.size(); ++i) {
    for (std::uint32_t which = 0; which <= features_[i].road().section_ids.size(); ++which) {
      by_id_.push_back({i, which});
    }
  }
  std::ranges::stable_sort(by_id_, {}, [&](IdEntry entry) { return id_of(entry); });
}

std::string_view Features::id_of(IdEntry entry) const {
  const Feature& feature = features_[entry.feature];
  return entry.which == 0 ? feature.id : feature.road().section_ids[entry.which - 1];
}

Features::PieceIndex Features::index_pieces(bool roads) const {
  PieceIndex group;
  std::vector<Box> boxes;
  for (std::uint32_t i = 0; i < pieces_.size(); ++i) {
    if ((features_[pieces_[i].feature].kind == Kind::kRoad) != roads) {
      continue;
    }
    group.pieces.push_back(i);
    boxes.push_back(Box::around(pieces_[i].vertices).with_bulge());
  }
  group.index = BoxIndex(boxes);
  return group;
}

std::vector<FeatureIndex> Features::with_id(std::string_view id) const {
  const auto found = std::ranges::equal_range(by_id_, id, {}, [&](IdEntry entry) { return id_of(entry); });
  if (found.empty() && id.find('/') == std::string_view::npos) {
    return with_id("way/" + std::string(id));
  }
  std::vector<FeatureIndex> features(found.size());
  std::ranges::transform(found, features.begin(), &IdEntry::feature);
  return features;
}

void Features::pieces_in(const Box& box, bool with_roads, std::vector<Piece>& found) const {
  std::vector<std::uint32_t> near;
  const auto take_from = [&](const PieceIndex& group) {
    near.clear();
    group.index.find(box, near);
    for (const std::uint32_t i : near) {
      found.push_back(pieces_[group.pieces[i]]);
    }
  };
  take_from(others_);
  if (with_roads) {
    take_from(roads_);
  }
}

}  // namespace overland
