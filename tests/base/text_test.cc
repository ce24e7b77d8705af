#include "base/text.h"

#include <gmock/gmock.h>

namespace overland {
namespace {

using std::string_view_literals::operator""sv;

TEST(Text, IsTheSameHoweverItWasSaved) {
  for (const std::string_view bytes :
       {"Å’€"sv, "\xEF\xBB\xBFÅ’€"sv, "\xC5\x92\x80"sv, "\xFF\xFE\xC5\0\x19\x20\xAC\x20"sv,
        "\xFE\xFF\0\xC5\x20\x19\x20\xAC"sv}) {
    EXPECT_EQ(decode_text(bytes), "Å’€");
  }
  EXPECT_EQ(decode_text("\xC5"), "Å");
  EXPECT_EQ(decode_text({}), "");
  EXPECT_EQ(decode_text("\xEF\xBB\xBF"), "");
}

TEST(Text, OneBadByteLosesNothingElse) {
  EXPECT_EQ(decode_text("a\x81z\xE9"), "a\u0081zé");
  EXPECT_EQ(decode_text("\xEF\xBB\xBFé\xF6z"), "é\uFFFDz");
  EXPECT_EQ(decode_text("\xFF\xFEz\0\n"sv), "z\uFFFD");
  EXPECT_EQ(valid_utf8("Genève/h\xF6he.tif"), "Genève/h\uFFFDhe.tif");
}

}  // namespace
}  // namespace overland
