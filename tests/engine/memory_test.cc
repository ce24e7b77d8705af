// The memory budget's rules. tests/clients/test_memory.py measures a real server against them.
#include <google/protobuf/util/json_util.h>

#include "engine/memory/machine.h"
#include "tests/engine/served.h"

namespace overland::test {
namespace {

using ::testing::ElementsAre;
using ::testing::Field;
using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

TEST(Memory, SharesAddUpToNoMoreThanTheBudget) {
  for (const int workers : {1, 2, 16}) {
    for (const std::size_t budget_mb : {1024, 4096, 65536}) {
      const MemoryShares shares = share_memory(budget_mb, 300, workers).value();
      EXPECT_LE(shares.requests_bytes + shares.caches_bytes + shares.long_plans * shares.plan_bytes,
                (budget_mb - 300) * kBytesPerMb);
    }
  }
  EXPECT_THAT(error_of(share_memory(320, 300, 1)), HasSubstr("give --memory-mb 388"));
}

TEST(Memory, AtTheCeilingCachesGoBeforeWorkIsRefused) {
  int drops = 0;
  MemoryBudget budget({.ceiling_bytes = resident_memory_bytes() + 1000 * kBytesPerMb}, [&] { ++drops; });
  {
    const Lease first = budget.make_room(600 * kBytesPerMb);
    EXPECT_EQ(drops, 0);
    EXPECT_THAT([&] { return budget.make_room(600 * kBytesPerMb); },
                ThrowsMessage<Failure>(HasSubstr("raise --memory-mb")));
    EXPECT_EQ(drops, 1);
  }
  EXPECT_EQ(budget.make_room(600 * kBytesPerMb).bytes(), 600 * kBytesPerMb);
}

class Budgets : public ::testing::Test {
 protected:
  // Its reply is about 1.7 MB.
  static v1::MakePathRequest dense(const Served& served) {
    v1::MakePathRequest request = served.request({-500, 0}, {500, 0});
    request.mutable_path()->set_point_spacing_m(0.1);
    return request;
  }

  Landscape land{{.width_m = 1200, .length_m = 1200}};
};

TEST_F(Budgets, UnreadRepliesHoldUpOnlyLargeOnesAndOnlyUntilRead) {
  Served served(land, {.memory = {.replies_bytes = kBytesPerMb}});
  std::optional<Pending> unread(std::in_place, served.dispatcher, dense(served));
  EXPECT_NEAR(unread->response().path().points_size(), 10'001, 2);  // Alone, it may pass the share.
  EXPECT_EQ(served.engine.memory().unread_reply_bytes(), unread->response().ByteSizeLong());

  const Status refused = served.plan(dense(served)).error();
  EXPECT_EQ(refused.code(), Code::kResourceExhausted);
  EXPECT_THAT(refused.message(), HasSubstr("until other clients have read 2 MB"));
  EXPECT_EQ(served.plan(served.request({-50, 0}, {50, 0})).value().outcome(), v1::OUTCOME_FOUND);

  unread.reset();
  EXPECT_EQ(served.engine.memory().unread_reply_bytes(), 0);
  EXPECT_EQ(served.plan(dense(served)).value().outcome(), v1::OUTCOME_FOUND);
}

TEST_F(Budgets, PastTheCeilingPlansAndReloadsFailButInterruptsAreAnswered) {
  Served served(land, {.memory = {.ceiling_bytes = 1, .short_job_ceiling_bytes = 1}});
  const Worlds::Pinned before = served.engine.worlds().find("");
  EXPECT_EQ(served.plan(dense(served)).error().code(), Code::kResourceExhausted);
  EXPECT_FALSE(served.interrupt("none"));
  EXPECT_THAT(served.engine.reload(), ElementsAre(Field(&Error::kind, ErrorKind::kOverLimit)));
  EXPECT_EQ(served.engine.worlds().find(""), before);
}

TEST_F(Budgets, ACallInProcessGivesJsonAsProtobufWritesIt) {
  Served served(land);
  std::string json;
  const Status status =
      call_and_wait(served.dispatcher, "MakePath", encode(dense(served), Encoding::kJson),
                    {.encoding = Encoding::kJson}, [&](std::string_view reply) { json = reply; });
  EXPECT_EQ(status.message(), "");
  v1::MakePathResponse response;
  ASSERT_TRUE(google::protobuf::util::JsonStringToMessage(json, &response).ok());
  EXPECT_NEAR(response.path().points_size(), 10'001, 2);
  std::string expected;
  ASSERT_TRUE(google::protobuf::util::MessageToJsonString(response, &expected).ok());
  EXPECT_TRUE(json == expected);
}

}  // namespace
}  // namespace overland::test
