#include "core/json.hpp"

#include <gtest/gtest.h>
#include <nlohmann/json.hpp>

#include <random>

namespace fold::test {
namespace {

Json random_json(std::mt19937& dice, int depth) {
    const auto kind = dice() % (depth == 0 ? 3 : 7);
    if (kind < 3) return kind == 0 ? Json(dice() % 9) : kind == 1 ? Json(std::string(dice() % 30, 'x')) : Json();
    Json holder = kind == 3 ? Json::array() : Json::object();
    for (auto count = dice() % 4; count > 0; --count) {
        Json& place = holder.is_array() ? holder.emplace_back() : holder[std::to_string(dice() % 4)];
        place = random_json(dice, depth - 1);
    }
    return holder;
}

TEST(JsonStream, GivesEachOfManyUnlikeItemsAsItIsInOrderWithItsLine) {
    std::mt19937 dice(5);
    std::vector<Json> items;
    std::string text = R"({"items": [)";
    for (int index = 0; index < 5000; ++index) text += items.emplace_back(random_json(dice, 3)).dump() + ",\n";
    text += R"({"0": 1, "0": 2}], "after": 3})";
    items.push_back({{"0", 2}});

    std::vector<Json> taken;
    const auto take = [&](const Json& item, int line) {
        taken.push_back(item);
        EXPECT_EQ(line, std::ssize(taken));
    };
    Json root;
    JsonNotes notes;
    ASSERT_TRUE(parse_json(text, root, notes, {"items", take}));
    EXPECT_TRUE(taken == items);
    EXPECT_EQ(root.dump(), R"({"after":3,"items":[]})");
    EXPECT_EQ(notes.repeated_keys, (std::vector{std::pair(std::string("0"), 5001)}));
}

} // namespace
} // namespace fold::test
