#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "terrain/elevation/grid_file.h"
#include "terrain/import/draft/loading.h"

namespace overland {

// Elevation downloads come with masks, quality layers and previews on the same ground as the heights.

// Whether a file is named as one of those is, in any common product.
bool is_named_like_a_companion(const std::string& path);

struct CandidateFile {
  std::shared_ptr<const GridFile> grid;
  std::size_t source = 0;  // Files of one folder or archive share it.
};

// For each file, whether it holds heights. Files from one source that cover the same ground and contradict
// each other are a Failure. Those from different sources are a warning, since their order says which is
// right.
std::vector<bool> find_height_files(std::span<const CandidateFile> files, Loading& loading);

}  // namespace overland
