#include "record/compare.hpp"

#include "lessons.hpp"
#include "weave/hardware.hpp"

namespace workbook {
namespace {

Number timing(double median, double spread) {
  return {median, median - spread, median + spread, 15};
}

TEST(Noise, IsWhatQuartilesAndDriftExplain) {
  EXPECT_EQ(likeness(timing(100, 1), timing(100, 5)), Likeness::same);
  EXPECT_EQ(likeness(timing(100, 10), timing(115, 10)), Likeness::noise);
  EXPECT_EQ(likeness(timing(100, 0.1), timing(102, 0.1)), Likeness::noise);
  EXPECT_EQ(likeness(timing(100, 1), timing(110, 1)), Likeness::changed);
  EXPECT_EQ(likeness(Number{100}, Number{101}), Likeness::changed);
  EXPECT_EQ(likeness(Number{1'000'000}, Number{1'000'001}), Likeness::changed);
  EXPECT_EQ(likeness(Number{46.01}, Number{46.02}), Likeness::noise);
  EXPECT_EQ(likeness(Number{1}, "1"), Likeness::changed);
}

TEST(Noise, IsFoundInValuesAndOutputs) {
  Record record;
  record.values = {{"steady", timing(100, 5), ""}, {"shaky", timing(100, 20), ""}};
  record.outputs = {{"table", Table{{"ms"}, {{timing(1, 0.01)}, {timing(1, 0.5)}}}}};
  EXPECT_THAT(noisy_names(record), ElementsAre("shaky", "table"));
}

TEST(Comparison, GivesRatiosAndTheLargestRealChangeInAnOutput) {
  const Lesson lesson = lesson_of("");
  workbook::Run a{};
  a.current = true;
  a.record.values = {{"same", Number{3}, ""}, {"time", timing(10, 0.1), "ms"}};
  a.record.outputs = {{"table", Table{{"ms"}, {{timing(10, 1)}, {Number{8}}, {timing(20, 1)}}}}};
  workbook::Run b = a;
  b.record.values[1].datum = timing(5, 0.1);
  b.record.outputs[0].content = Table{{"ms"}, {{timing(11, 1)}, {Number{9}}, {timing(40, 1)}}};

  const std::vector<Change> found = compare_runs(lesson, &a, &b);
  ASSERT_EQ(found.size(), 2);
  EXPECT_EQ(found[0].name, "time");
  EXPECT_EQ(found[0].ratio, 0.5);
  EXPECT_EQ(found[1].likeness, Likeness::changed);
  EXPECT_THAT(found[1].b, StartsWith("40"));
  EXPECT_EQ(found[1].where, "row 3, ms");
  b.current = false;
  EXPECT_EQ(compare_runs(lesson, &a, &b).at(0).b, "stale");
}

TEST(Comparison, SaysWhereInAChartOrHeatMapADatumIs) {
  const auto last_place = [](const Output& output) { return entries_of(output).back().where; };
  const auto chart = [](const Chart::Point& point) {
    return Output{"chart", Chart{"lines", "x", "y", false, false, {point}}};
  };
  EXPECT_EQ(last_place(chart({"series", "tiled", Number{16}, Number{2}})), "tiled, 16");
  EXPECT_EQ(last_place(chart({"series", "", "Naive", Number{2}})), "Naive");
  EXPECT_EQ(last_place(chart({"level", "peak", Number{0}, Number{2}})), "peak");
  Heatmap map{};
  map.rows = {{Number{1}, Number{2}}};
  EXPECT_EQ(last_place({"map", map}), "row 0, column 1");
}

TEST(Comparison, OverlaysChartsAndNamesEachPointsMachine) {
  const Output chart{
      "chart", Chart{"lines", "x", "y", false, false, {{"series", "tiled", Number{1}, Number{2}}}}};
  const Json points = overlay(chart, "old", chart, "new").at("points");
  ASSERT_EQ(points.size(), 2);
  EXPECT_EQ(points[0].at("machine"), "old");
  EXPECT_EQ(points[1].at("machine"), "new");
  EXPECT_EQ(points[1].at("label"), "tiled");
}

}  // namespace
}  // namespace workbook
