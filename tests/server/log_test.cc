#include "server/monitoring/log.h"

#include <gmock/gmock.h>
#include <unistd.h>

#include <array>
#include <sstream>

#include "server/monitoring/log_writer.h"

namespace overland {
namespace {

using ::testing::EndsWith;

TEST(Log, KeepsAClientsTextAsOneValue) {
  LogLine line(LogLevel::kInfo, "call");
  line.with("plan_id", "a\"\n\x1b[2J\\ é\u009b\u2028");
  EXPECT_THAT(line.text(),
              EndsWith(R"(Z","level":"info","event":"call","plan_id":"a\"\u000a\u001b[2J\\ é\u009b\u2028"})"
                       "\n"));
}

class LogPipe : public ::testing::Test {
 protected:
  LogPipe() { EXPECT_EQ(pipe(ends.data()), 0); }
  ~LogPipe() override {
    close(ends[0]);
    close(ends[1]);
  }

  static std::string notice(std::uint64_t missed) { return "missed " + std::to_string(missed) + '\n'; }

  std::string read_through(std::string_view last) const {
    std::string text;
    for (std::array<char, 4096> block{}; !text.ends_with(last);) {
      text.append(block.data(), read(ends[0], block.data(), block.size()));
    }
    return text;
  }

  std::array<int, 2> ends{};
};

TEST_F(LogPipe, ThatNobodyReadsCostsLinesAndEveryOneIsCounted) {
  constexpr std::uint64_t kLines = 5000;
  LogWriter writer(ends[1], 16, notice);
  for (std::uint64_t line = 0; line < kLines; ++line) {
    writer.write(std::string(999, 'x') + '\n');
  }
  writer.write("last\n");
  writer.flush(std::chrono::milliseconds(1));

  std::istringstream lines(read_through("last\n"));
  std::uint64_t received = 0;
  std::uint64_t announced = 0;
  for (std::string word; lines >> word;) {
    if (std::uint64_t missed = 0; word == "missed" && lines >> missed) {
      announced += missed;
    }
    received += word.size() == 999 ? 1 : 0;
  }
  EXPECT_GT(announced, kLines / 2);
  EXPECT_EQ(writer.dropped_lines(), announced);
  EXPECT_EQ(received + announced, kLines);
}

TEST_F(LogPipe, ThatRefusesALineHasItCountedToo) {
  LogWriter writer(ends[0], 16, notice);
  writer.write("one\n");
  writer.flush(std::chrono::minutes(1));
  EXPECT_EQ(writer.dropped_lines(), 1);
}

}  // namespace
}  // namespace overland
