#pragma once

#include <span>
#include <string_view>

namespace overland {

// A file that embed_files() in embed.cmake has compiled into the program.
struct EmbeddedFile {
  std::string_view name;
  std::string_view content;
};

// The files of schemas/.
std::span<const EmbeddedFile> schema_files();

// The map page's files, and Leaflet's.
std::span<const EmbeddedFile> map_files();

// One file: a FileDescriptorSet of MakePathRequest, with the comments that generated code leaves out.
std::span<const EmbeddedFile> request_descriptors();

}  // namespace overland
