#include "server/access/address.h"

#include <arpa/inet.h>
#include <fmt/format.h>
#include <netdb.h>

#include <array>
#include <charconv>
#include <cstdint>

namespace overland {

Expected<Address> Address::parse(std::string_view text) {
  const std::size_t colon = text.rfind(':');
  std::string_view host = colon == std::string_view::npos ? "" : text.substr(0, colon);
  const std::string_view digits = text.substr(colon + 1);
  const bool bracketed = host.starts_with('[') && host.ends_with(']');
  if (bracketed) {
    host = host.substr(1, host.size() - 2);
  }
  std::uint16_t port = 0;
  const auto [end, fault] = std::from_chars(digits.begin(), digits.end(), port);
  if (fault != std::errc() || end != digits.end() ||
      host.find_first_of(bracketed ? "/ " : "/ :") != std::string_view::npos) {
    return bad_input(fmt::format("got \"{}\"; give HOST:PORT, such as 127.0.0.1:50051 or [::1]:50051", text));
  }
  return Address{.host = std::string(host.empty() ? "127.0.0.1" : host), .port = port};
}

std::string Address::text() const {
  return host.find(':') == std::string::npos ? fmt::format("{}:{}", host, port)
                                             : fmt::format("[{}]:{}", host, port);
}

bool Address::is_loopback() const {
  in_addr v4{};
  return host == "localhost" || host == "::1" ||
         (inet_pton(AF_INET, host.c_str(), &v4) == 1 &&
          ntohl(v4.s_addr) >> IN_CLASSA_NSHIFT == IN_LOOPBACKNET);
}

Expected<Address> resolve(const Address& address) {
  for (const int family : {AF_INET, AF_INET6}) {
    const addrinfo wanted{.ai_family = family, .ai_socktype = SOCK_STREAM};
    if (addrinfo* found = nullptr; getaddrinfo(address.host.c_str(), nullptr, &wanted, &found) == 0) {
      std::array<char, NI_MAXHOST> host{};
      getnameinfo(found->ai_addr, found->ai_addrlen, host.data(), host.size(), nullptr, 0, NI_NUMERICHOST);
      freeaddrinfo(found);
      return Address{.host = host.data(), .port = address.port};
    }
  }
  return bad_input(fmt::format("cannot listen on {}: no such host; give an IP address", address.text()));
}

}  // namespace overland
