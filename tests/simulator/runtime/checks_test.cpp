#include "rig.hpp"
#include "runtime/execution/warps.hpp"

namespace wbsim::test {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

std::uint64_t next_index(const Thread& thread) {
  return (thread.index + 1) % thread.block->size;
}

Step fence_at(SiteId line, FenceScope scope) {
  return call_at(line, [=](Thread& thread) { fence(thread, scope); });
}

Step sync_warp(SiteId line, unsigned mask) {
  return call_at(line, [=](Thread& thread) { wait_in_warp_function(thread, {.mask = mask}); });
}

using Races = Rig;

TEST_F(Races, AReadOfANeighboursWriteIsOneFindingAtTheWrite) {
  launch(3, 64, {touch(Use::write, 1, tile(), own_index), touch(Use::read, 2, tile(), next_index)});
  ASSERT_THAT(reported(), ElementsAre("race 1 write_races_read put_barrier_between"));
  EXPECT_EQ(in_english(findings[0].explanation),
            "in kernel 'k', thread 1 of block 0 writes element 1 of shared variable 'tile' while "
            "thread 0 of block 0 reads it at a.cu:2");
}

TEST_F(Races, ABarrierOrdersABlock) {
  launch(3, 64,
         {touch(Use::write, 1, tile(), own_index), barrier(2),
          touch(Use::read, 3, tile(), next_index)});
  EXPECT_THAT(reported(), IsEmpty());
}

TEST_F(Races, SyncWarpOrdersOnlyAWarp) {
  const std::vector steps{touch(Use::write, 1, tile(), own_index), sync_warp(2, ~0U),
                          touch(Use::read, 3, tile(), next_index)};
  launch(1, 32, steps);
  EXPECT_THAT(reported(), IsEmpty());
  launch(1, 64, steps);
  EXPECT_THAT(reported(), ElementsAre("race 1 write_races_read put_barrier_between"));
}

TEST_F(Races, ABarrierDoesNotOrderTwoBlocks) {
  Region& data = array(1);
  launch(2, 1,
         {only_block(0, touch(Use::write, 1, data, always(0))), barrier(2),
          only_block(1, touch(Use::read, 3, data, always(0)))});
  EXPECT_THAT(reported(), ElementsAre("race 1 write_races_read no_barrier_spans_blocks"));
}

TEST_F(Races, AFlagHandsDataToAnEarlierBlockOnlyAfterADeviceFence) {
  for (const FenceScope scope : {FenceScope::device, FenceScope::block}) {
    EXPECT_THAT(reported(), IsEmpty());
    Region &data = array(1), &flag = array(1);
    launch(2, 1,
           {only_block(1, touch(Use::write, 1, data, always(0))), only_block(1, fence_at(2, scope)),
            only_block(1, touch(Use::signal, 3, flag, always(0))),
            only_block(0, wait_for(4, flag, always(0))), only_block(0, fence_at(6, scope)),
            only_block(0, touch(Use::read, 5, data, always(0)))});
  }
  EXPECT_THAT(reported(), ElementsAre("race 1 write_races_read fence_around_the_flag"));
}

TEST_F(Races, OnlyAGuessMayBeReadBesideACompareAndSwap) {
  Region& data = array(1);
  launch(1, 4,
         {touch(Use::read, guess_line, data, always(0)), touch(Use::compare, 1, data, always(0))});
  EXPECT_THAT(reported(), IsEmpty());
  launch(1, 4, {touch(Use::read, 1, data, always(0)), touch(Use::compare, 2, data, always(0))});
  EXPECT_THAT(reported(), ElementsAre("race 2 atomic_races_read put_barrier_between"));
}

TEST_F(Races, StoringTheSameValueIsOnlyAWarning) {
  launch(3, 1, {touch(Use::write, 1, array(1), always(0))});
  EXPECT_THAT(reported(), IsEmpty());
  ASSERT_EQ(warnings.size(), 1U);
  EXPECT_TRUE(warnings[0].is(phrase::same_value_stored));
}

TEST_F(Races, KernelsRaceOnlyInDifferentStreams) {
  Region& data = array(1);
  const auto run_in = [&](std::uintptr_t stream, Use use, SiteId line) {
    device.streams.issue_to(reinterpret_cast<cudaStream_t>(stream));
    launch(1, 1, {touch(use, line, data, always(0))});
  };
  run_in(100, Use::write, 1);
  run_in(100, Use::write, 2);
  EXPECT_THAT(reported(), IsEmpty());
  run_in(101, Use::read, 3);
  EXPECT_THAT(reported(), ElementsAre("race 2 write_races_read order_the_kernels"));
}

TEST_F(Races, TheHostMayUseAResultOnlyAfterWaiting) {
  Region& data = array(2);
  launch(1, 1, {touch(Use::write, 1, data, always(1))});
  checks.host_races.on_host_access(data, 0);
  EXPECT_THAT(reported(), IsEmpty());
  checks.host_races.on_host_access(data, sizeof(int));
  ASSERT_EQ(findings.size(), 1U);
  EXPECT_TRUE(findings[0].explanation.is(phrase::host_races_kernel));

  launch(1, 1, {touch(Use::write, 2, data, always(0))});
  device.streams.host_waits_for_everything();
  checks.host_races.on_host_access(data, 0);
  EXPECT_EQ(findings.size(), 1U);
}

using Initialization = Rig;

TEST_F(Initialization, AnElementMustBeWrittenBeforeItIsRead) {
  Region& data = array(2, false);
  launch(1, 1,
         {touch(Use::write, 1, data, always(0)), touch(Use::read, 2, data, always(0)),
          touch(Use::read, 3, data, always(1))});
  EXPECT_THAT(reported(), ElementsAre("uninitialized-read 3 reads_unwritten fill_device_memory"));
}

TEST_F(Initialization, SharedMemoryStartsUndefinedInEachBlock) {
  launch(2, 1,
         {only_block(0, touch(Use::write, 1, tile(), always(0))),
          touch(Use::read, 2, tile(), always(0))});
  EXPECT_THAT(reported(), ElementsAre("uninitialized-read 2 reads_unwritten fill_shared_memory"));
}

TEST_F(Initialization, AStructuresPaddingNeedNotBeWritten) {
  Region& data = array(1, false);
  data.mark_initialized(0, 1);
  launch(1, 1,
         {touch(Use::read, padded_line, data, always(0)), touch(Use::read, 1, data, always(0))});
  EXPECT_THAT(reported(), ElementsAre("uninitialized-read 1 reads_unwritten fill_device_memory"));
}

using Bounds = Rig;

TEST_F(Bounds, AnOverrunIsRefusedAtEitherEnd) {
  Region& data = array(4);
  launch(1, 8, {touch(Use::write, 1, data, own_index), touch(Use::read, 2, tile(), always(-1))});
  ASSERT_THAT(reported(), ElementsAre("out-of-bounds 2 read_overruns_elements guard_the_lower_end",
                                      "out-of-bounds 1 write_overruns_elements guard_the_access"));
  EXPECT_EQ(in_english(findings[0].explanation),
            "in kernel 'k', thread 0 of block 0 reads element -1 of shared variable 'tile', whose "
            "elements are 0 to 63");
}

TEST_F(Bounds, FreedMemoryIsRecognised) {
  Region& data = array(4);
  device.memory.release(data);
  launch(1, 1, {touch(Use::read, 1, data, always(0))});
  EXPECT_THAT(reported(), ElementsAre("invalid-pointer 1 reads_freed free_after_last_kernel"));
}

TEST_F(Bounds, AnAddressMustSuitItsType) {
  Region& data = array(8);
  const auto read_vector = [&](SiteId line, std::uint64_t offset) {
    return call_at(line, [=, this, &data](Thread& thread) {
      checks.alignment.on_access({thread, data, offset, 16, Use::read, line, line, 16, false});
    });
  };
  launch(1, 2, {read_vector(1, 16), read_vector(2, 4)});
  EXPECT_THAT(reported(), ElementsAre("misaligned 2 misaligned_read cast_only_where_aligned"));
}

using Divergence = Rig;

TEST_F(Divergence, ThreadsMustWaitAtTheSameBarrier) {
  launch(1, 2, {only_thread(0, barrier(1)), only_thread(1, barrier(2))});
  ASSERT_THAT(reported(),
              ElementsAre("barrier-divergence 1 different_barriers reach_the_same_barrier"));
  EXPECT_EQ(findings[0].other.line, 2);
}

TEST_F(Divergence, LeavingEarlyIsAllowedAndGoingAroundIsNot) {
  const Step skipped = only_thread(0, barrier(skipped_barrier_line));
  launch(1, 2, {skipped});
  EXPECT_THAT(reported(), IsEmpty());
  launch(1, 2, {skipped, touch(Use::read, line_behind_it, array(2), own_index)});
  EXPECT_THAT(reported(),
              ElementsAre("barrier-divergence 12 barrier_avoided reach_the_same_barrier"));
}

TEST_F(Divergence, EveryLaneOfAMaskMustCall) {
  launch(1, 2, {only_thread(0, sync_warp(1, 0b11)), barrier(2)});
  EXPECT_THAT(reported(), ElementsAre("barrier-divergence 1 lane_is_absent call_from_every_lane"));
}

}  // namespace
}  // namespace wbsim::test
