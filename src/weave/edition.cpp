#include "weave/edition.hpp"

#include <algorithm>

#include "support/text.hpp"
#include "translation/languages.hpp"
#include "translation/translate_exercise.hpp"
#include "weave/translate_record.hpp"

namespace workbook {
namespace {

class EditionMaker {
 public:
  EditionMaker(const Manuscript& original, const std::string& language, const LoadPo& load)
      : edition_{{}, original, {}}, language_(language), load_(load) {}

  Edition run() {
    Manuscript& manuscript = edition_.manuscript;
    manuscript.language = language_;
    manuscript.is_translation = true;
    translate(course_po_path(language_), "course.json", manuscript);
    for (MarkdownPage& page : manuscript.pages) translate(page.path(), page);
    for (const LessonName& name : manuscript.course.lessons) {
      translate(name.path(), manuscript.subjects.at(name.id));
    }
    for (ShownExercise& shown : manuscript.exercises) translate(shown.exercise.name.path(), shown);
    return std::move(edition_);
  }

 private:
  template <class Part>
  void translate(const std::string& source, Part& part) {
    translate(po_path(language_, source), source, part);
  }

  template <class Part>
  void translate(const std::string& path, const std::string& source, Part& part) {
    const PoFile file = load_(path);
    Translator translator(file, source);
    reword(part, translator);
    edition_.tallies.push_back(translator.tally());
  }

  static void reword(Manuscript& manuscript, Translator& translator) {
    manuscript.course.title = translator.label({"", manuscript.course.title, {}, "The title"});
    manuscript.credits = translator.addition(
        {"", "translator-credits", {}, "Says on every page who or what translated this edition"});
    for (PlaygroundExample& example : manuscript.playground_examples) {
      example.title = translator.label({"playground", example.title, {}, "An example's title"});
    }
  }

  void reword(MarkdownPage& page, Translator& translator) {
    const std::vector<Line> original = std::move(page.prose);
    page.prose = translator.prose(original, true);
    reword_diagrams(original, translator);
  }

  void reword(Subject& subject, Translator& translator) {
    const Lesson& original = *subject.lesson;
    Lesson& lesson = edition_.lessons.emplace_back(original);
    subject.lesson = &lesson;
    for (Cell& cell : lesson.cells) {
      if (cell.key == "fold") {
        cell.value = translator.label(
            {"fold", cell.value, {translator.source(), cell.line}, "The title of folded code"});
      }
      cell.prose = translator.prose(cell.prose, true);
    }
    for (const Cell& cell : original.cells) reword_diagrams(cell.prose, translator);
    translate_records(subject, translator);
  }

  void reword(ShownExercise& shown, Translator& translator) {
    const Exercise original = shown.exercise;
    shown.exercise = translated(original, translator);
    reword_diagrams(original.task, translator);
    for (const Excerpt& hint : original.hints) reword_diagrams(hint, translator);
    reword_diagrams(original.explanation, translator);
    std::string& name = shown.example.case_name;
    for (const auto& [note, translation] : shown.exercise.case_notes) {
      if (note.empty() || !name.ends_with(note)) continue;
      name.replace(name.size() - note.size(), note.size(), translation);
      break;
    }
  }

  /// A mistake in the prose or in a diagram is reported when the original is woven.
  void reword_diagrams(const std::vector<Line>& prose, Translator& translator) try {
    Diagrams& diagrams = edition_.manuscript.diagrams;
    for (const Reference& reference : find_references(translator.source(), prose)) {
      if (reference.kind != Reference::Kind::diagram) continue;
      const Place place{translator.source(), prose[reference.index].number};
      const auto ask = [&](const std::string& text, const char* what) {
        diagrams.wordings[place.file][text] =
            translator.label({"diagram", text, place, what + reference.argument});
      };
      const diagram::Diagram drawing = diagram_at(diagrams, reference, place);
      if (reference.option("alt").empty()) ask(drawing.alt, "Describes the diagram ");
      for (const diagram::Label& label : drawing.labels) {
        if (std::ranges::count(label.style, "code") == 0) ask(join(label.lines, "\n"), "In ");
      }
    }
  } catch (const Error&) {
    return;
  }

  Edition edition_;
  const std::string& language_;
  const LoadPo& load_;
};

}  // namespace

Edition make_edition(const Manuscript& original, const std::string& language, const LoadPo& load) {
  return EditionMaker(original, language, load).run();
}

}  // namespace workbook
