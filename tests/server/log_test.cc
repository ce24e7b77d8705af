#include "server/monitoring/log.h"

#include <gmock/gmock.h>

namespace overland {
namespace {

TEST(Log, KeepsAClientsTextAsOneValue) {
  LogLine line(LogLevel::kInfo, "call");
  line.with("plan_id", "a\"\n\x1b[2J\\ é\u009b\u2028");
  EXPECT_EQ(line.fields(), R"("event":"call","plan_id":"a\"\u000a\u001b[2J\\ é\u009b\u2028")");
}

}  // namespace
}  // namespace overland
