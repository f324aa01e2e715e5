#include "samples.hpp"
#include "simulator/compiler/analysis/guesses.hpp"
#include "simulator/compiler/analysis/loops.hpp"
#include "simulator/compiler/analysis/names.hpp"

namespace wbsim {
namespace {

std::multiset<int> lines_of(const ModuleFacts& all, const std::set<const ir::Instruction*>& reads) {
  std::multiset<int> lines;
  for (const ir::Instruction* read : reads)
    lines.insert(ir::locate(all.module().metadata, read->location).line);
  return lines;
}

struct LoopFacts {
  bool is_counted;
  std::multiset<int> polls;
};

/// Of a loop that runs `round`, and goes on if that sets `%again`. `%i` and `%v` are variables.
LoopFacts facts_of_loop(const std::string& round) {
  const ir::Module module = sample(R"(define void @k(ptr %p) {
  %i = alloca i32
  %v = alloca i32
  br label %top
top:
  %old = load i32, ptr %i
  %new = add i32 %old, 1
)" + round + R"(
  br i1 %again, label %top, label %end
end:
  ret void
})");
  const ModuleFacts all(module, "");
  const FunctionFacts& facts = all.functions()[0];
  return {is_counted(facts, facts.control.loops().at(0)), lines_of(all, find_polls(all))};
}

TEST(Loops, OneThatTestsAVolatileReadWaitsThoughItCountsItsTries) {
  const LoopFacts loop = facts_of_loop(R"(  store i32 %new, ptr %i
  %flag = load volatile i32, ptr %p, !dbg !11
  store i32 %flag, ptr %v
  %other = load volatile i32, ptr %p, !dbg !12
  %seen = load i32, ptr %v
  %again = icmp eq i32 %seen, 0)");
  EXPECT_FALSE(loop.is_counted);
  EXPECT_THAT(loop.polls, ElementsAre(11));
}

TEST(Loops, OneThatTestsWhatItStepsIsCounted) {
  const LoopFacts loop = facts_of_loop(R"(  store i32 %new, ptr %i
  %data = load volatile i32, ptr %p, !dbg !11
  %again = icmp slt i32 %old, 9)");
  EXPECT_TRUE(loop.is_counted);
  EXPECT_THAT(loop.polls, IsEmpty());
}

TEST(Loops, AStepThatARoundCanSkipDoesNotCount) {
  const LoopFacts loop = facts_of_loop(R"(  %flag = load volatile i1, ptr %p, !dbg !11
  br i1 %flag, label %step, label %test
step:
  store i32 %new, ptr %i
  br label %test
test:
  %again = icmp slt i32 %old, 9)");
  EXPECT_FALSE(loop.is_counted);
  EXPECT_THAT(loop.polls, ElementsAre(11));
}

TEST(Loops, ASearchIsNoWait) {
  const LoopFacts loop = facts_of_loop(R"(  store i32 %new, ptr %i
  %element = getelementptr i32, ptr %p, i32 %old
  %found = load volatile i32, ptr %element, !dbg !11
  %again = icmp slt i32 %old, %found)");
  EXPECT_TRUE(loop.is_counted);
  EXPECT_THAT(loop.polls, IsEmpty());
}

std::multiset<int> guesses_in(const std::string& body,
                              const std::string& library = sample_library) {
  const ir::Module module =
      sample("define void @k(ptr %p, ptr %q) {\n  %old = alloca i32\n" + body + R"(
  ret void
}
define i32 @cas(ptr %address, i32 %expected, i32 %desired) !dbg !20 {
  ret i32 0
}
define i32 @as_int(float %x) {
  ret i32 0
})");
  const ModuleFacts all(module, library);
  return lines_of(all, find_guesses(all));
}

TEST(Guesses, AreFollowedThroughVariablesAndHelpers) {
  const std::string body = R"(  %guess = load float, ptr %p, !dbg !11
  %bits = call i32 @as_int(float %guess)
  store i32 %bits, ptr %old
  %desired = load i32, ptr %p, !dbg !12
  %expected = load i32, ptr %old
  %found = call i32 @cas(ptr %p, i32 %expected, i32 %desired))";
  EXPECT_THAT(guesses_in(body), ElementsAre(11));
  EXPECT_THAT(guesses_in(body, ""), IsEmpty()) << "a user's own atomicCAS is not CUDA's";
}

TEST(Guesses, MustBeOfTheSameAddressAndStillInTheVariable) {
  EXPECT_THAT(guesses_in(R"(  %stale = load i32, ptr %p, !dbg !11
  store i32 %stale, ptr %old
  %elsewhere = load i32, ptr %q, !dbg !12
  store i32 %elsewhere, ptr %old
  %expected = load i32, ptr %old
  %found = call i32 @cas(ptr %p, i32 %expected, i32 1))"),
              IsEmpty());
}

TEST(Guesses, MayDecideWhetherToTry) {
  EXPECT_THAT(guesses_in(R"(  %free = load i1, ptr %p, !dbg !11
  br i1 %free, label %try, label %end
try:
  %found = call i32 @cas(ptr %p, i32 0, i32 1)
  br label %end
end:)"),
              ElementsAre(11));
}

TEST(Names, ComeFromDebugInformation) {
  const ir::Module module = sample(R"(%Pair = type { ptr, ptr }
define void @k() {
  %misleading = alloca [4 x i32]
  %pair = alloca %Pair
  %temporary = alloca [4 x i32]
    #dbg_declare(ptr %misleading, !30, !DIExpression(), !11)
    #dbg_declare(ptr %pair, !31, !DIExpression(), !11)
  %member = getelementptr %Pair, ptr %pair, i32 0, i32 1
  %pointer = load ptr, ptr %member
  store i32 0, ptr %misleading
  store i32 0, ptr %pointer
  store i32 0, ptr %temporary
  ret void
}
!30 = !DILocalVariable(name: "row2", scope: !10)
!31 = !DILocalVariable(name: "pair", scope: !10, type: !32)
!32 = !DIDerivedType(tag: DW_TAG_const_type, baseType: !33)
!33 = distinct !DICompositeType(tag: DW_TAG_structure_type, size: 128, elements: !34)
!34 = !{!35, !36}
!35 = !DIDerivedType(tag: DW_TAG_member, name: "left", baseType: !37, size: 64)
!36 = !DIDerivedType(tag: DW_TAG_member, name: "\E5\8F\B3", baseType: !37, size: 64, offset: 64)
!37 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: null, size: 64))");
  const ModuleFacts all(module, "");
  const FunctionFacts& facts = all.functions()[0];
  std::vector<std::string> names;
  for (const ir::Instruction& store : facts.function.instructions()) {
    if (store.is(ir::Opcode::store))
      names.push_back(name_of(facts, facts.pointers.origin(store.pointer())));
  }
  EXPECT_THAT(names, ElementsAre("row2", "右", ""));
}

}  // namespace
}  // namespace wbsim
