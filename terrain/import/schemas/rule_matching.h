#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "terrain/gis/tags.h"
#include "terrain/import/draft/sources.h"

namespace overland {

// Whatever the letter case. `*`, `?` and `[abc]` are wildcards, as in a shell.
bool matches(const std::string& pattern, std::string_view text);
bool matches_any(std::span<const std::string> patterns, std::string_view text);

struct MatchedRules {
  const FeatureRule* decider = nullptr;
  std::vector<const FeatureRule*> all;  // That one, and those that only add tags.
};

MatchedRules match_rules(std::span<const FeatureRule> rules, std::string_view layer, const Tags& tags);

// Adds what the rules give to the tags that lack it.
void add_tags_of(const MatchedRules& rules, Tags& tags);

// The rule of the schema that decides a feature, whose tags are then given in our terms in `translated`.
// Null if the feature is not of this schema.
const FeatureRule* translate(const Schema& schema, std::string_view layer, const Tags& tags,
                             Tags& translated);

}  // namespace overland
