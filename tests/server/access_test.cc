#include <gmock/gmock.h>

#include "server/access/address.h"
#include "server/access/tokens.h"
#include "tests/support/landscape.h"

namespace overland::test {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::Not;

TEST(Addresses, DefaultToLoopback) {
  EXPECT_EQ(Address::parse("8080")->text(), "127.0.0.1:8080");
  EXPECT_EQ(Address::parse(":8080")->text(), "127.0.0.1:8080");
  EXPECT_EQ(Address::parse("[::1]:0")->text(), "[::1]:0");
  EXPECT_FALSE(Address::parse("0.0.0.0:1")->is_loopback());
  for (const char* bad : {"", "localhost", "a:70000", "a:-1", "::1:80", "http://a:80"}) {
    EXPECT_THAT(error_of(Address::parse(bad)), HasSubstr("give HOST:PORT")) << bad;
  }
}

TEST(TokenFiles, SurviveWindowsAndNeverQuoteASecret) {
  const Scratch scratch;
  const auto read = [&](std::string_view text) { return Tokens::read(scratch.write("tokens", text)); };
  const auto tokens = read("\xEF\xBB\xBF# sides\r\n\r\nblue\t0123456789abcdef # spare\r\n");
  EXPECT_EQ(tokens.value().identify("bearer 0123456789abcdef", "").value(), "blue");
  EXPECT_THAT(error_of(read("\nblue secret")), AllOf(HasSubstr("tokens:2: "), Not(HasSubstr("secret"))));
  EXPECT_THAT(error_of(read("0123456789abcdef")), HasSubstr("give a name"));
  EXPECT_THAT(error_of(read("# none\n")), HasSubstr("no tokens"));
}

TEST(Tokens, NameTheirHolderAndRefuseAnyoneElse) {
  const Scratch scratch;
  const Tokens tokens =
      Tokens::read(
          scratch.write("tokens", "blue 0123456789abcdef\nblue spare-0123456789\nred fedcba9876543210"))
          .value();
  EXPECT_EQ(tokens.identify("Bearer spare-0123456789", "CN=red").value(), "blue");
  EXPECT_EQ(tokens.identify("Bearer fedcba9876543210", "").value(), "red");
  for (const char* header : {"", "0123456789abcdef", "Bearer 0123456789abcde"}) {
    EXPECT_EQ(tokens.identify(header, "CN=red").error().code(), Code::kUnauthenticated) << header;
  }
  EXPECT_EQ(Tokens().identify("", "CN=red").value(), "CN=red");
}

}  // namespace
}  // namespace overland::test
