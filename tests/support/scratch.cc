#include "tests/support/scratch.h"

#include <cstdlib>
#include <fstream>
#include <stdexcept>
#include <string>

namespace overland::test {

Scratch::Scratch() {
  std::string name = std::filesystem::temp_directory_path() / "overland-test-XXXXXX";
  if (mkdtemp(name.data()) == nullptr) {
    throw std::runtime_error("cannot make " + name);
  }
  path_ = name;
}

Scratch::~Scratch() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

std::filesystem::path Scratch::write(const std::filesystem::path& name, std::string_view bytes) const {
  std::filesystem::create_directories((path_ / name).parent_path());
  std::ofstream(path_ / name, std::ios::binary) << bytes;
  return path_ / name;
}

}  // namespace overland::test
