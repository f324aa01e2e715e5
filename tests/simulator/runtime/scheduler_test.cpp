#include "rig.hpp"
#include "runtime/execution/turns.hpp"

namespace wbsim::test {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

std::uint64_t own_block(const Thread& thread) {
  return block_of(thread);
}

class Blocks : public Rig {
 protected:
  Step note_block() {
    return only_thread(0,
                       call_at(1, [this](Thread& thread) { order.push_back(block_of(thread)); }));
  }

  /// Each block but the last waits for the next, so all must be resident together.
  void launch_backward_chain(unsigned blocks, unsigned threads) {
    Region& done = array(blocks);
    const auto has_next = [=](const Thread& thread) { return block_of(thread) + 1 < blocks; };
    const auto next_block = [](const Thread& thread) { return block_of(thread) + 1; };
    launch(blocks, threads,
           {only_thread(0, only_if(has_next, wait_for(2, done, next_block))), barrier(3),
            note_block(), only_thread(0, touch(Use::volatile_write, 4, done, own_block))});
  }

  std::vector<unsigned> order;
};

TEST_F(Blocks, RunInOrderUnlessTheyWait) {
  launch(3, 64, {note_block(), barrier(2), note_block()});
  EXPECT_THAT(order, ElementsAre(0, 0, 1, 1, 2, 2));
}

TEST_F(Blocks, MayWaitForLaterOnes) {
  launch_backward_chain(4, 1024);
  EXPECT_THAT(order, ElementsAre(3, 2, 1, 0));
  EXPECT_THAT(reported(), IsEmpty());
}

TEST_F(Blocks, HangIfMoreWaitThanFitAndLeaveTheDeviceUsable) {
  launch_backward_chain(5, 1024);
  ASSERT_THAT(reported(), ElementsAre("hang 2 endless_wait too_many_blocks_wait"));
  EXPECT_THAT(in_english(findings[0].advice), testing::HasSubstr("only 4 blocks"));

  launch_backward_chain(2, 8);
  EXPECT_THAT(order, ElementsAre(1, 0));
}

TEST_F(Blocks, EachHaveTheirOwnSharedMemoryWhileResident) {
  Region& flag = array(1);
  int seen = 0;
  const Step look = call_at(
      5, [&](Thread& thread) { seen = *reinterpret_cast<int*>(thread.block->use(tile()).data); });
  launch(2, 2,
         {only_block(0, only_thread(0, touch(Use::write, 1, tile(), always(0)))),
          only_block(1, only_thread(1, touch(Use::write, 2, tile(), always(0)))),
          only_block(1, only_thread(1, touch(Use::volatile_write, 3, flag, always(0)))),
          only_block(0, wait_for(4, flag, always(0))), only_block(0, only_thread(0, look))});
  EXPECT_EQ(seen, 1);
  EXPECT_THAT(reported(), IsEmpty());
}

TEST_F(Blocks, EachHaveTheirOwnAllowanceOfSteps) {
  device.step_limit = 1'000'000;
  const auto work = [](std::int64_t steps) {
    return call_at(1, [=](Thread& thread) {
      wbsim_slice -= steps;
      end_slice(thread, 1);
    });
  };
  launch(8, 1, {work(900'000)});
  EXPECT_THAT(reported(), IsEmpty());
  launch(1, 1, {work(30'000'000)});
  EXPECT_THAT(reported(), ElementsAre("hang 1 endless_loop check_loop_or_raise_steps"));
}

TEST_F(Blocks, AreCountedApartWhileTheyTakeTurns) {
  wbsim_counting = true;
  Region &data = array(64), &flag = array(1);
  launch(2, 32,
         {touch(Use::read, 1, data, own_index),
          only_block(1, only_thread(0, touch(Use::volatile_write, 2, flag, always(0)))),
          only_block(0, only_thread(31, wait_for(3, flag, always(0))))});
  const Counters& first_line = profiler.tally().lines.at({"a.cu", 1});
  EXPECT_EQ(first_line.threads, 64U);
  EXPECT_EQ(first_line.global_load_requests, 2U);
  EXPECT_EQ(first_line.global_load_sectors, 8U);
}

}  // namespace
}  // namespace wbsim::test
