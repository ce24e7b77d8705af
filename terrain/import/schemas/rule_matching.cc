#include "terrain/import/schemas/rule_matching.h"

#include <fnmatch.h>

#include <algorithm>

#include "base/text.h"

namespace overland {
namespace {

bool passes(const AttributeTest& test, const Tags& tags) {
  const std::string_view value = tags.text(folded(test.attribute));
  const auto number = parse_number(value);
  return std::ranges::any_of(test.values, [&](const std::string& wanted) {
    return value.empty() ? trimmed(wanted).empty()
                         : matches(wanted, value) || (number && number == parse_number(wanted));
  });
}

void add_attributes(const AttributeNames& names, Tags& tags) {
  for (const auto& [ours, theirs] : names) {
    tags.add(ours, std::string(tags.text(folded(theirs))));
  }
}

}  // namespace

bool matches(const std::string& pattern, std::string_view text) {
  return folded(pattern) == folded(text) ||
         (pattern.find_first_of("*?[") != std::string::npos &&
          fnmatch(pattern.c_str(), std::string(text).c_str(), FNM_CASEFOLD) == 0);
}

bool matches_any(std::span<const std::string> patterns, std::string_view text) {
  return std::ranges::any_of(patterns, [&](const std::string& pattern) { return matches(pattern, text); });
}

MatchedRules match_rules(std::span<const FeatureRule> rules, std::string_view layer, const Tags& tags) {
  MatchedRules matched;
  for (const FeatureRule& rule : rules) {
    if ((matched.decider == nullptr || !rule.decides()) &&
        (rule.layer.empty() || matches(rule.layer, layer)) &&
        std::ranges::all_of(rule.tests, [&](const AttributeTest& test) { return passes(test, tags); })) {
      matched.all.push_back(&rule);
      matched.decider = rule.decides() ? &rule : matched.decider;
    }
  }
  return matched;
}

void add_tags_of(const MatchedRules& rules, Tags& tags) {
  for (const FeatureRule* rule : rules.all) {
    add_attributes(rule->attributes, tags);
  }
  for (const FeatureRule* rule : rules.all) {
    for (const auto& [key, value] : rule->tags) {
      tags.add(key, value);
    }
  }
}

const FeatureRule* translate(const Schema& schema, std::string_view layer, const Tags& tags,
                             Tags& translated) {
  const bool has_code = !schema.code_attribute.empty();
  const bool is_for_everything = schema.layers.empty() && !has_code;
  if (!is_for_everything && !(has_code && tags.has(schema.code_attribute)) &&
      !matches_any(schema.layers, layer)) {
    return nullptr;
  }
  translated = tags;
  translated.drop_values(schema.unknown);
  if (has_code) {
    translated.add(schema.code_attribute, layer);
  }
  const MatchedRules matched = match_rules(schema.rules, layer, translated);
  add_attributes(schema.attributes, translated);
  add_tags_of(matched, translated);
  return matched.decider;
}

}  // namespace overland
