#include "planner/profiles/profiles.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "base/text.h"
#include "planner/profiles/profile_file.h"
#include "terrain/geo/frame.h"

namespace overland {
namespace {

namespace fs = std::filesystem;
using Files = std::map<std::string, TomlTable>;
using Profiles = std::map<std::string, Profile>;

// Reads files that may extend one another, or profiles that were there before, in any order.
class Resolver {
 public:
  Resolver(const Files& files, std::span<const Profile> before, const WorldNames& names)
      : files_(files), names_(names) {
    for (const Profile& profile : before) {
      profiles_[profile.name] = profile;
    }
  }

  std::vector<Profile> resolve_all() {
    for (const auto& [name, file] : files_) {
      resolve(name);
    }
    std::vector<Profile> all;
    all.reserve(profiles_.size());
    for (const auto& [name, profile] : profiles_) {
      all.push_back(profile);
    }
    return all;
  }

 private:
  void resolve(const std::string& name) {
    if (!files_.contains(name) || !begun_.insert(name).second) {
      return;
    }
    const TomlTable& file = files_.at(name);
    const auto base = file.text("extends");
    if (base && base != name) {
      resolve(*base);
      if (files_.contains(*base) && !done_.contains(*base)) {
        file.fail("extends", fmt::format(R"("{}" leads back to this profile; break the circle)", *base));
      }
    }
    if (base && !profiles_.contains(*base)) {
      file.fail("extends", fmt::format(R"(there is no other profile "{}"; the nearest is "{}")", *base,
                                       nearest_to(*base, name)));
    }
    Profile profile = read_profile(name, file, base ? &profiles_.at(*base) : nullptr, names_);
    profiles_[name] = std::move(profile);
    done_.insert(name);
  }

  std::string_view nearest_to(std::string_view wanted, std::string_view except) const {
    std::vector<std::string_view> known;
    for (const auto& [name, file] : files_) {
      if (name != except) {
        known.push_back(name);
      }
    }
    for (const auto& [name, profile] : profiles_) {
      known.push_back(name);
    }
    return nearest_word(wanted, known);
  }

  const Files& files_;
  WorldNames names_;
  Profiles profiles_;
  std::set<std::string> begun_;
  std::set<std::string> done_;
};

const std::vector<Profile>& built_in_profiles() {
  static const std::vector<Profile> profiles = [] {
    Files files;
    for (const ProfileText& text : built_in_profile_texts()) {
      files.emplace(text.name, TomlTable::parse(text.toml, text.name));
    }
    return Resolver(files, {}, {}).resolve_all();
  }();
  return profiles;
}

// Hidden files are an editor's or a file manager's, not profiles.
std::set<fs::path> profile_files(const fs::path& path) {
  if (!fs::is_directory(path)) {
    return {path};
  }
  std::set<fs::path> files;
  for (const fs::path& file : fs::directory_iterator(path)) {
    if (folded(file.extension().string()) == ".toml" && !file.filename().string().starts_with('.')) {
      files.insert(file);
    }
  }
  if (files.empty()) {
    throw Failure(ErrorKind::kBadInput,
                  fmt::format("{}: holds no profile; name each one NAME.toml", path.string()));
  }
  return files;
}

Files read_files(std::span<const fs::path> paths) {
  Files files;
  std::map<std::string, fs::path> sources;
  for (const fs::path& path : paths) {
    for (const fs::path& file : profile_files(path)) {
      const std::string name = decode_text(file.stem().string());
      files.emplace(name, TomlTable::read(file));
      if (const fs::path& first = sources.emplace(name, file).first->second; !fs::equivalent(first, file)) {
        throw Failure(ErrorKind::kBadInput, fmt::format(R"({}: {} is the profile "{}" too; rename one)",
                                                        file.string(), first.string(), name));
      }
    }
  }
  return files;
}

WorldNames names_of(const World& world) { return {world.features().type_names(), world.raster_names()}; }

tl::unexpected<Error> unknown_conditions(const Profile& profile, std::string_view name) {
  std::vector<std::string_view> known;
  for (const auto& [each, variant] : profile.variants) {
    known.push_back(each);
  }
  return bad_field("conditions",
                   fmt::format(R"(the profile "{}" has no "{:.80}"; {})", profile.name, name,
                               known.empty() ? "it has none, so leave this out or add them to its file"
                                             : fmt::format("choose from {}", fmt::join(known, ", "))));
}

}  // namespace

ProfileSet::ProfileSet() : profiles_(built_in_profiles()) {}

Expected<ProfileSet> ProfileSet::load(std::span<const fs::path> paths, const World& world,
                                      const MetricRegistry& metrics) try {
  const Files files = read_files(paths);
  ProfileSet set;
  set.profiles_ = Resolver(files, set.profiles_, names_of(world)).resolve_all();
  const Frame anywhere({}, 0);
  for (const auto& [name, file] : files) {
    const Profile& profile = *set.find(name);
    const auto metric =
        metrics.make(profile.metric, {world, anywhere, profile.mobility, profile.metric_parameters});
    // A plug-in that fails here may only be waiting for what a request will give it.
    const std::vector<std::string> known = metrics.names();
    if (!metric && (metric.error().field.starts_with("metric_parameters") ||
                    !std::ranges::binary_search(known, profile.metric))) {
      file.fail(metric.error());
    }
  }
  return set;
} catch (const Failure& failure) {
  return tl::unexpected(failure.error());
} catch (const fs::filesystem_error& error) {
  return tl::unexpected(
      Error{.kind = ErrorKind::kUnreadable,
            .message = fmt::format("{}: {}", error.path1().string(), error.code().message())});
}

const Profile* ProfileSet::find(std::string_view name) const {
  const auto found = std::ranges::find(profiles_, name, &Profile::name);
  return found == profiles_.end() ? nullptr : &*found;
}

Expected<Mover> ProfileSet::make_mover(const MoverChoice& choice, const World& world) const {
  const Profile* profile = find(choice.profile.empty() ? kDefaultProfile : choice.profile);
  if (profile == nullptr) {
    std::vector<std::string_view> names(profiles_.size());
    std::ranges::transform(profiles_, names.begin(), &Profile::name);
    return bad_field("profile", fmt::format(R"(there is no "{:.80}"; choose from {})", choice.profile,
                                            fmt::join(names, ", ")));
  }
  const auto variant = profile->variants.find(choice.conditions);
  if (!choice.conditions.empty() && variant == profile->variants.end()) {
    return unknown_conditions(*profile, choice.conditions);
  }
  auto mobility = with_overrides(choice.conditions.empty() ? profile->mobility : variant->second.mobility,
                                 choice.mobility, names_of(world));
  if (!mobility) {
    return tl::unexpected(mobility.error().inside("mobility"));
  }
  mobility->impassable_is_absolute = choice.mobility.impassable_types.has_value();
  Mover mover{.mobility = *std::move(mobility),
              .metric = choice.metric.empty() ? profile->metric : choice.metric,
              .metric_parameters = choice.metric_parameters};
  if (mover.metric == profile->metric) {
    mover.metric_parameters.insert(profile->metric_parameters.begin(), profile->metric_parameters.end());
  }
  return mover;
}

}  // namespace overland
