#pragma once

#include <span>
#include <string>
#include <string_view>

#include "base/toml_table.h"
#include "planner/model/overrides.h"
#include "planner/profiles/profiles.h"

namespace overland {

// The profile that a file describes, laid over `base` unless that is null. Throws Failure.
Profile read_profile(const std::string& name, const TomlTable& file, const Profile* base,
                     const WorldNames& names);

struct ProfileText {
  std::string_view name;
  std::string_view toml;
};

// The files of profiles/, embedded by the build.
std::span<const ProfileText> built_in_profile_texts();

}  // namespace overland
