#include <gtest/gtest.h>

#include <nlohmann/json.hpp>

#include "messages/finding.hpp"
#include "messages/finding_phrases.hpp"

namespace messages {
namespace {

static_assert(count_arguments("no {{braces} here") == 0);
static_assert(count_arguments("{n} {n|lane|lanes} of {warp}") == 2);

Message tile_element() {
  return {phrase::element_of,
          {{"index", -1}, {"object", Message(phrase::shared_variable, {{"name", "{index}"}})}}};
}

TEST(Messages, NestAndKeepAUsersTextAsItIs) {
  EXPECT_EQ(in_english(tile_element()), "element -1 of shared variable '{index}'");
}

TEST(Messages, CanBeChangedWithoutReadingTheirWords) {
  Message message = tile_element();
  rewrite(message, [](Message& part) {
    if (part.is(phrase::shared_variable)) part = phrase::some_local_variable;
  });
  EXPECT_EQ(in_english(message), "element -1 of a local variable");
}

TEST(Messages, ShowWhatTheCatalogueLacks) {
  Message message = tile_element();
  message.arguments.pop_back();
  EXPECT_EQ(in_english(message), "element -1 of {object}");
  message.id = "made_up";
  EXPECT_EQ(in_english(message), "made_up");
}

TEST(Messages, WriteAFindingAsJson) {
  const Finding finding{FindingKind::out_of_bounds,  {"a \"b\".cu", 3}, tile_element(),
                        phrase::check_declared_size, {"c.cuh", 9},      phrase::used_here};
  const auto json = nlohmann::json::parse(to_json(finding));
  EXPECT_EQ(json["text"],
            "a \"b\".cu:3: error: out-of-bounds: element -1 of shared variable '{index}'\n"
            "  Check the index against the declared size.\nc.cuh:9: note: it is used here");
  EXPECT_EQ(json["other_line"], 9);
  EXPECT_EQ(json["explanation"]["arguments"]["index"], -1);
  EXPECT_EQ(json["explanation"]["arguments"]["object"]["id"], "shared_variable");
  EXPECT_EQ(finding_kind_named(json["kind"].get<std::string>()), FindingKind::out_of_bounds);
  EXPECT_EQ(finding_kind_named("overrun"), std::nullopt);
}

}  // namespace
}  // namespace messages
