#include <foldspace/core/data.hpp>

#include <gmock/gmock.h>

#include <random>

namespace fold::test {
namespace {

TEST(Data, ReadsWhatIsThereAndGivesNothingForTheRest) {
    const Data data =
        Data::parse(R"({"coins": 9007199254740993, "at": [1, 2.5, 3], "name": "é", /* why */ "on": true,})").value();
    EXPECT_EQ(data["coins"].integer(), 9007199254740993);
    EXPECT_EQ(data["at"].vector3(), dvec3(1, 2.5, 3));
    EXPECT_EQ(data["at"][1].number(), 2.5);
    EXPECT_EQ(data["name"].text(), "é");
    EXPECT_EQ(data["on"].boolean(), true);
    EXPECT_THAT(data.keys(), testing::ElementsAre("at", "coins", "name", "on"));

    EXPECT_FALSE(data["at"][1].integer());
    EXPECT_FALSE(data["name"].number());
    EXPECT_TRUE(data["absent"][3]["deeper"].is_null());
    EXPECT_EQ(Data::parse("{").error().code, "bad-json");
}

TEST(Data, ChangingACopyOrAPartLeavesTheOriginal) {
    const Data original = Data::parse(R"({"bag": {"keys": 1}})").value();
    Data bag = original["bag"];
    bag.set("keys", 2);
    Data copy = original;
    copy.set("bag", bag);
    copy.set("self", copy);
    copy.remove("bag");
    EXPECT_EQ(original.to_json(), R"({"bag": {"keys": 1}})");
    EXPECT_EQ(copy.to_json(), R"({"self": {"bag": {"keys": 2}}})");
}

Data random_data(std::mt19937& random, int depth) {
    const std::array<Data, 6> leaves{Data(), random() % 2 == 0, random(), std::ldexp(random(), -20), "a \"b\"\n\\",
                                     "[{,"};
    const std::size_t kind = random() % (leaves.size() + (depth > 0 ? 4 : 0));
    if (kind < leaves.size()) return leaves.at(kind);
    Data made = kind % 2 == 0 ? Data::list() : Data::object();
    for (std::size_t count = random() % 4; count > 0; --count) {
        if (made.is_list())
            made.append(random_data(random, depth - 1));
        else
            made.set("{" + std::to_string(random() % 9), random_data(random, depth - 1));
    }
    return made;
}

TEST(Data, AnyValueComesBackFromItsJson) {
    for (unsigned seed = 0; seed < 200; ++seed) {
        std::mt19937 random(seed);
        const Data data = random_data(random, 4);
        EXPECT_TRUE(Data::parse(data.to_json()).value() == data) << data.to_json();
    }
}

} // namespace
} // namespace fold::test
