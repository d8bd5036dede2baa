#include "planning/cost_queue.hpp"

#include <gtest/gtest.h>

#include <random>
#include <set>

namespace vrimmel::test {
namespace {

TEST(CostQueue, PopsAsASortedSetDoesOverShortAndVeryLongArcs) {
  std::minstd_rand dice;
  CostQueue queue(true);
  std::set<CostQueue::Entry> expected;
  uint32_t nodes = 0;
  const auto push = [&](uint32_t cost) {
    queue.push(cost, nodes);
    expected.insert(CostQueue::Entry{cost} << 32U | nodes++);
  };
  for (const uint32_t start : {5'000'000U, 7U}) {
    push(start);
    for (const uint32_t last = nodes + 20'000; queue.advance(~0U);) {
      const CostQueue::Entry entry = queue.pop();
      ASSERT_EQ(entry, expected.extract(expected.begin()).value());
      for (int arc = 0; arc < 2 && nodes < last; ++arc)
        push(static_cast<uint32_t>((entry >> 32U) + dice() % (2U << dice() % 20)));
    }
    EXPECT_TRUE(expected.empty());
  }
}

TEST(CostQueue, StopsAtALimitAndGoesOnFromThere) {
  CostQueue queue(false);
  queue.push(100, 1);
  queue.push(90'000, 2);
  ASSERT_TRUE(queue.advance(1000));
  EXPECT_EQ(queue.pop() >> 32U, 100U);
  EXPECT_FALSE(queue.advance(1000));
  EXPECT_FALSE(queue.empty());
  ASSERT_TRUE(queue.advance(90'000));
  EXPECT_EQ(queue.pop() >> 32U, 90'000U);
  EXPECT_TRUE(queue.empty());
}

}  // namespace
}  // namespace vrimmel::test
