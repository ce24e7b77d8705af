#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "base/error.h"
#include "server/transport.h"

namespace overland {

// The bearer tokens that a server takes. With none, it asks for none.
class Tokens {
 public:
  // Each line is a holder's name and a token, apart by spaces. Blank lines and those starting with # are
  // skipped. A holder may have several tokens. No error quotes a token.
  static Expected<Tokens> read(const std::filesystem::path& file);

  void add(std::string holder, std::string token);
  bool empty() const { return entries_.empty(); }

  // The token's holder; or, where there are no tokens, the name on the client's certificate, if any.
  // Throws Refused if a token is missing or unknown.
  std::string identify(const Envelope& envelope) const;

 private:
  struct Entry {
    std::string holder;
    std::string token;
  };
  std::vector<Entry> entries_;
};

}  // namespace overland
