#include "server/access/tokens.h"

#include <fmt/format.h>
#include <openssl/crypto.h>

#include <algorithm>
#include <sstream>

#include "base/text.h"

namespace overland {
namespace {

constexpr std::size_t kShortestToken = 16;

// Takes the same time wherever two tokens differ.
bool same_secret(std::string_view a, std::string_view b) {
  return a.size() == b.size() && CRYPTO_memcmp(a.data(), b.data(), a.size()) == 0;
}

bool fits_a_header(std::string_view token) {
  return std::ranges::all_of(token, [](char c) { return c > ' ' && c <= '~'; });
}

}  // namespace

Expected<Tokens> Tokens::read(const std::filesystem::path& file) try {
  Tokens tokens;
  std::istringstream lines(read_text_file(file));
  int number = 0;
  for (std::string whole; std::getline(lines, whole);) {
    ++number;
    const std::string_view line = trimmed(whole);
    if (line.empty() || line.starts_with('#')) {
      continue;
    }
    const auto fault = [&](std::string_view problem) {
      return bad_input(fmt::format("{}:{}: {}", file.string(), number, problem));
    };
    std::istringstream words{std::string(line)};
    Entry entry;
    if (std::string rest;
        !(words >> entry.holder >> entry.token) || (words >> rest && !rest.starts_with('#'))) {
      return fault("give a name of one word, a space and a token");
    }
    if (entry.token.size() < kShortestToken || !fits_a_header(entry.token)) {
      return fault("a token is 16 or more ASCII characters; make one with: openssl rand -hex 24");
    }
    if (std::ranges::find(tokens.entries_, entry.token, &Entry::token) != tokens.entries_.end()) {
      return fault("this token is on an earlier line too; give each its own");
    }
    tokens.entries_.push_back(std::move(entry));
  }
  if (tokens.empty()) {
    return bad_input(fmt::format("{}: no tokens; give a name and a token on each line", file.string()));
  }
  return tokens;
} catch (const Failure& failure) {
  return tl::unexpected(failure.error());
}

Reply<std::string> Tokens::identify(std::string_view authorization,
                                    const std::string& certificate_name) const {
  if (entries_.empty()) {
    return certificate_name;
  }
  const std::string_view header = trimmed(authorization);
  const std::size_t gap = header.find(' ');
  if (gap == std::string_view::npos || folded(header.substr(0, gap)) != "bearer") {
    return refusal(Code::kUnauthenticated, "this server needs a token; send \"authorization: Bearer TOKEN\"");
  }
  const std::string_view token = trimmed(header.substr(gap));
  for (const Entry& entry : entries_) {
    if (same_secret(token, entry.token)) {
      return entry.holder;
    }
  }
  return refusal(Code::kUnauthenticated, "the token is not one of this server's");
}

}  // namespace overland
