#include "diagram/diagram.hpp"
#include "lessons.hpp"
#include "weave/view_diagram.hpp"

namespace workbook {
namespace {

diagram::Diagram drawing_of(const std::string& text) {
  return diagram::read_diagram("a.diagram", "alt \"Cells.\"\ncells a 0 0 2 4\n" + text);
}

std::string page_with(const std::string& text, std::map<std::string, std::string> options = {}) {
  const Reference reference{Reference::Kind::diagram, "a", std::move(options), 0, 0, 0};
  return view_diagram({{{"chapters/01-x/a.diagram", text}}}, reference, {lesson_path, 7})
      .parts()
      .at(0)
      .text;
}

TEST(Diagrams, ArrowsPairTheirPartsAndLeaveByTheFacingSide) {
  const diagram::Diagram drawing = drawing_of("cells b 0 4 1 4\narrow a[1,0:4:2] b[1::2] blue");
  ASSERT_EQ(drawing.strokes.size(), 2U);
  const auto [from, to, bend, has_head, style] = drawing.strokes[1];
  EXPECT_THAT((std::vector{from.x, from.y, to.x, to.y}), ElementsAre(2.5, 2, 3.5, 4));
  EXPECT_THAT(style, ElementsAre("blue"));
  EXPECT_EQ(drawing_of("box b 9 0 2 2\nline a[0,:] b.left").strokes.size(), 4U);
}

TEST(Diagrams, FillingColoursCellsAndWritesIntoThem) {
  const diagram::Diagram drawing =
      drawing_of("fill a[1] \"old\"\nfill a[:,1] red \"x .\"  # A comment.");
  EXPECT_THAT(drawing.boxes[5].style, ElementsAre("red"));
  EXPECT_THAT(drawing.boxes[4].style, IsEmpty());
  ASSERT_EQ(drawing.labels.size(), 1U);
  EXPECT_EQ(drawing.labels[0].at.x, 1.5);
}

TEST(Diagrams, AMistakeIsNamedAtItsLine) {
  for (const auto& [line, message] : std::map<std::string, std::string>{
           {"circle c 0 0", "unknown command 'circle'"},
           {"box a 0 0 1 1", "the name 'a' is taken"},
           {"box b 0 0 1", "lacks the height"},
           {"box b 0 1e9 1 1", "y must be a number"},
           {"box b 0 0 1 1 pink", "'pink' is neither a style"},
           {"text 0 0 \"open", "not closed"},
           {"fill a[8] red", "from 0 to 7"},
           {"fill a[0:4:0] red", "no index or range"},
           {"fill a \"1 2\"", "2 values for 8 cells"},
           {"arrow a[0:2] a[0:3]", "2 parts cannot be paired with 3"},
           {"arrow a b", "nothing above is called 'b'"},
           {"cells b 0 0 100 100", "at most 10000 shapes"}}) {
    const std::string error = error_of([&text = line] { drawing_of(text); });
    EXPECT_THAT(error, AllOf(StartsWith("a.diagram:3: error: "), HasSubstr(message)));
  }
  EXPECT_THAT(error_of([] { diagram::read_diagram("a.diagram", "box a 0 0 1 1"); }),
              HasSubstr("say what the drawing shows"));
}

TEST(Diagrams, LabelsStayTextAndCanBeTranslated) {
  const std::string text =
      "\xef\xbb\xbf"
      "alt \"<b>\"\r\n\tbox a 0 0 4 1 \"Block\" \"i < n\"\r\n";
  EXPECT_THAT(page_with(text),
              AllOf(HasSubstr(">Block <"), HasSubstr("i &#60; n"), Not(HasSubstr("<b>"))));
  EXPECT_THAT(
      page_with(text, {{"labels", "Block => 线程块"}, {"alt", "图"}}),
      AllOf(HasSubstr(">线程块 <"), HasSubstr("aria-label=\"图\""), Not(HasSubstr("Block"))));
  EXPECT_THAT(error_of([&] {
                page_with(text, {{"labels", "Grid => 网格"}});
              }),
              StartsWith(lesson_path + ":7: error: the diagram has no label 'Grid'"));
}

}  // namespace
}  // namespace workbook
