#pragma once

#include <string>

#include "terrain/import/areas/sea.h"
#include "terrain/import/draft/draft.h"
#include "terrain/import/draft/loading.h"
#include "terrain/import/draft/pieces.h"
#include "terrain/import/schemas/meaning.h"

namespace overland {

// A record that is to be kept, with where it came from.
struct KeptRecord {
  const Record& record;
  const Meaning& meaning;
  const SourceShape& shape;
  const std::string& id;
  const std::string& file;
};

// Turns records into a draft's features. Areas are cut into pieces at once, and lines are kept whole.
class DraftBuilder {
 public:
  // Both must outlive it.
  DraftBuilder(Draft& draft, Loading& loading)
      : draft_(&draft), loading_(&loading), cutter_(loading.terrain) {}

  static bool is_coastline(const Record& record, const Meaning& meaning);

  void add(const KeptRecord& kept);
  void add_points(const KeptRecord& kept, LineModifier modifier);
  // Call it once, when every coastline has been added.
  void add_sea(std::span<const Extent> bounds, const Mosaic& elevation);

 private:
  void add_feature(const KeptRecord& kept, const std::string& type);
  void add_crossing(const KeptRecord& kept, const std::string& type);
  void add_coastline(const KeptRecord& kept, const std::string& type);
  void leave_out(const KeptRecord& kept, const std::string& reason) {
    ++draft_->left_out[{kept.file, reason}];
  }

  Draft* draft_;
  Loading* loading_;
  PieceCutter cutter_;
  Coastline coastline_;
  std::string sea_type_;
  std::string coastline_file_;
};

// Holds all of a shape.
Box box_of(const SourceShape& shape);

}  // namespace overland
