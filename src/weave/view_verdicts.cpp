#include "record/anchors.hpp"
#include "support/text.hpp"
#include "weave/sentence.hpp"
#include "weave/views.hpp"

namespace workbook {
namespace {

Html view_verdict(const Run& run, const Claim& claim) {
  const auto item = [&](const char* style, const messages::Message& word, const std::string& why) {
    const Filling verdict{"verdict", tag("strong", "", in_words(word))};
    const Filling machine{"machine", machine_label(run)};
    return tag("li", std::string("wb-") + style,
               why.empty() ? sentence(phrase::claim_verdict, {verdict, machine})
                           : sentence(phrase::claim_verdict_with_grounds,
                                      {verdict, machine, {"grounds", why}}));
  };
  if (!run.current)
    return item("unknown", phrase::claim_not_judged, in_words(phrase::claim_record_is_stale));
  std::string evidence = grounds(claim, run.record);
  if (run.has_meaningless_times())
    evidence = in_words({phrase::claim_times_mean_nothing, {{"grounds", evidence}}});
  switch (judge(claim, run.record)) {
    case Verdict::holds:
      return item("holds", phrase::claim_holds, evidence);
    case Verdict::fails:
      return item("fails", phrase::claim_fails, evidence);
    case Verdict::acknowledged:
      return item("fails", phrase::claim_fails_as_known, evidence);
    case Verdict::not_applicable:
      return item("unknown", phrase::claim_not_applicable,
                  in_words({phrase::claim_is_about, {{"capability", claim.capability}}}));
    case Verdict::not_measured:
      break;
  }
  return item("unknown", phrase::claim_not_measured, "");
}

bool fails(const Run& run, const Claim& claim) {
  const Verdict verdict = run.current ? judge(claim, run.record) : Verdict::not_measured;
  return verdict == Verdict::fails || verdict == Verdict::acknowledged;
}

Html in_box(const Claim& claim, const Html& inside) {
  const Html title =
      tag("p", "wb-claim-title",
          sentence(phrase::claim_title, {{"condition", tag("code", "", claim.condition)}}));
  return tag("div", "wb-claim", title + inside);
}

}  // namespace

Html view_claim(const Subject& subject, const Claim& claim) {
  const std::vector<const Run*> choices = choices_of(subject);
  const auto is_judged = [&](const Record& record) {
    return judge(claim, record) != Verdict::not_measured;
  };
  const auto pick = [&](const Run& choice) { return run_for(subject, choice, is_judged); };
  const auto draw = [&](const Run* chosen) {
    if (chosen == nullptr)
      return tag("ul", "wb-verdicts", tag("li", "wb-unknown", in_words(phrase::claim_has_no_run)));
    Html verdicts = view_verdict(*chosen, claim);
    // That a claim fails somewhere is news to the reader of any machine.
    for (const Run* other : choices) {
      if (other != chosen && fails(*other, claim)) verdicts += view_verdict(*other, claim);
    }
    return tag("ul", "wb-verdicts", verdicts);
  };
  return in_box(claim, Html::content() + variants("div", choices, pick, draw));
}

Html view_verdicts(const Subject& subject, const Claim& claim, const Run& a, const Run& b) {
  return in_box(claim,
                tag("p", "", Html::lesson(subject.lesson->name.id)) +
                    tag("ul", "wb-verdicts", view_verdict(a, claim) + view_verdict(b, claim)));
}

Html view_warnings(const Subject& subject) {
  Html html;
  std::vector<std::string> stale;
  for (const Run& run : subject.runs) {
    if (!run.current) {
      stale.push_back(machine_label(run));
    } else if (run.record.failure) {
      const Html report =
          tag("pre", "wb-wrap", with_current_lines(*run.record.failure, *subject.lesson));
      html += tag(
          "div", "wb-warning",
          tag("p", "", in_words({phrase::lesson_has_failed, {{"run", provenance(run)}}})) + report);
    } else if (!run.record.skipped.empty()) {
      html += tag("p", "wb-missing",
                  in_words({phrase::lesson_was_skipped,
                            {{"machine", machine_label(run)}, {"reason", run.record.skipped}}}));
    }
  }
  if (stale.empty()) return html;
  const std::string text = in_words(
      {phrase::lesson_is_stale, {{"machines", join(stale, in_words(phrase::site_comma))}}});
  return html + tag("div", "wb-warning", tag("p", "", text));
}

}  // namespace workbook
