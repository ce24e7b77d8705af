#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "base/error.h"
#include "engine/validation/status.h"

namespace overland {

// The bearer tokens that a server takes. With none, it asks for none.
class Tokens {
 public:
  // Each line is a holder's name and a token, separated by spaces. Blank lines and those starting with # are
  // skipped. A holder may have several tokens. No error quotes a token.
  static Expected<Tokens> read(const std::filesystem::path& file);

  bool empty() const { return entries_.empty(); }

  // The token's holder; or, where there are no tokens, the name on the client's certificate, if any.
  // Refuses if the authorization header lacks a token, or has an unknown one.
  Reply<std::string> identify(std::string_view authorization, const std::string& certificate_name) const;

 private:
  struct Entry {
    std::string holder;
    std::string token;
  };
  std::vector<Entry> entries_;
};

}  // namespace overland
