#include "terrain/gis/data_files.h"

#include <cpl_string.h>
#include <cpl_vsi.h>
#include <fmt/format.h>

#include <algorithm>
#include <span>

#include "base/text.h"
#include "terrain/gis/gdal_access.h"

namespace overland {
namespace {

constexpr int kMaxDepth = 12;  // Ends a loop of links.

std::vector<std::string_view> endings_of(DataKind kind) {
  if (kind == DataKind::kVector) {
    return {".gpkg", ".shp", ".geojson", ".kml", ".kmz", ".fgb", ".osm", ".pbf", ".gdb"};
  }
  return {".tif", ".tiff", ".dt0", ".dt1", ".dt2", ".hgt", ".dem", ".asc", ".img", ".vrt"};
}

bool is_folder(const std::string& path) {
  VSIStatBufL status{};
  return VSIStatL(path.c_str(), &status) == 0 && VSI_ISDIR(status.st_mode);
}

std::vector<std::string> entries_of(const std::string& folder) {
  const CPLStringList list(VSIReadDir(folder.c_str()));
  std::vector<std::string> entries;
  for (int i = 0; i < list.size(); ++i) {
    const std::string_view entry = list[i];
    if (!entry.starts_with('.') && entry != "__MACOSX") {
      entries.emplace_back(entry);
    }
  }
  std::ranges::sort(entries);
  return entries;
}

struct Finder {
  DataKind kind;
  std::vector<std::string_view> endings;
  std::vector<DataFile> found;

  void visit(DataFile file, int depth) {
    std::string name = folded(file.gdal_path);
    if (is_folder(file.gdal_path)) {
      visit_folder(file, entries_of(file.gdal_path), depth);
    } else if (name.ends_with(".zip")) {
      file.gdal_path = fmt::format("/vsizip/{{{}}}", file.gdal_path);
      const auto entries = entries_of(file.gdal_path);
      if (entries.empty()) {
        throw unreadable(file.name, "the zip archive is empty, damaged or cut short");
      }
      visit_folder(file, entries, depth);
    } else {
      if (name.ends_with(".gz")) {
        file.gdal_path.insert(0, "/vsigzip/");
        name.resize(name.size() - 3);
      }
      const auto fits = [&](std::string_view ending) { return name.ends_with(ending); };
      if (depth == 0 || std::ranges::any_of(endings, fits)) {
        found.push_back(std::move(file));
      }
    }
  }

  void visit_folder(const DataFile& folder, std::span<const std::string> entries, int depth) {
    const auto is_arc_grid_header = [](const std::string& entry) { return folded(entry) == "hdr.adf"; };
    const bool is_dataset = kind == DataKind::kRaster ? std::ranges::any_of(entries, is_arc_grid_header)
                                                      : folded(folder.gdal_path).ends_with(".gdb");
    if (is_dataset) {
      found.push_back(folder);
      return;
    }
    if (depth == kMaxDepth) {
      return;
    }
    for (const std::string& entry : entries) {
      DataFile file{(std::filesystem::path(folder.name) / entry).string(), folder.gdal_path + "/" + entry,
                    folder.disk_path};
      if (folder.disk_path == folder.gdal_path) {
        file.disk_path = file.gdal_path;
      }
      visit(std::move(file), depth + 1);
    }
  }
};

}  // namespace

std::vector<DataFile> find_data_files(const std::filesystem::path& path, DataKind kind) {
  const GdalErrors quiet;
  const std::string name = path.string();
  if (name.empty()) {
    throw Failure(ErrorKind::kBadInput, "a data file's path is empty; name a file or folder");
  }
  if (name.find("://") != std::string::npos) {
    throw unreadable(name, "Overland reads only local files; download it first");
  }
  // GDAL takes some relative names for connection strings, or for the data itself.
  std::error_code ignored;
  std::string absolute = std::filesystem::absolute(path, ignored).string();
  while (absolute.size() > 1 && absolute.ends_with('/')) {
    absolute.pop_back();
  }
  VSIStatBufL status{};
  if (VSIStatL(absolute.c_str(), &status) != 0) {
    throw unreadable(name, "no such file or folder");
  }
  if (VSI_ISREG(status.st_mode) && status.st_size == 0) {
    throw unreadable(name, "the file is empty");
  }

  Finder finder{.kind = kind, .endings = endings_of(kind)};
  if (kind == DataKind::kVector) {
    finder.endings.insert(finder.endings.end(), {".tif", ".tiff"});  // They may be land cover.
  }
  finder.visit({name, absolute, absolute}, 0);
  if (finder.found.empty()) {
    throw unreadable(name, fmt::format("holds no file that ends in {}", fmt::join(endings_of(kind), ", ")));
  }
  return finder.found;
}

}  // namespace overland
