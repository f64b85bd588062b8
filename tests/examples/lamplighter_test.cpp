#include "support/must.hpp"

#include <foldspace/script/playthrough.hpp>
#include <foldspace/script/scripts.hpp>

#include <gmock/gmock.h>

namespace fold {
namespace {

constexpr const char* first_level = "examples/lamplighter/lamplighter.level.json";
constexpr const char* how_to_record = "If the game or the physics has changed, run scripts/record_walkthrough.";

std::vector<InputEntry> walkthrough() {
    return load_input("examples/lamplighter/walkthrough.input.json").value();
}

TEST(Lamplighter, NeitherItNorAnyOfItsHousesHasAProblem) {
    for (const Problem& problem : check_file(first_level, {.checks = game_checks()}))
        ADD_FAILURE() << to_string(problem);
    // A house is hidden until its turn. By itself, only its way in has no other end.
    for (const std::string house : {"doors", "unseen", "light", "rope", "key", "ferry", "song", "cat"}) {
        const std::string file = "examples/lamplighter/" + house + ".level.json";
        for (const Problem& problem : check_file(file, {.checks = game_checks()}))
            EXPECT_EQ(problem.object + " " + problem.code, "in portal-alone") << to_string(problem);
    }
}

TEST(Lamplighter, TheRecordedInputPlaysItToItsEndThroughASaveInEachHouse) {
    Playthrough game = Playthrough::open(first_level, {.stops_at_fault = true}).value();
    const std::vector<InputEntry> input = walkthrough();
    game.replay(input);
    std::set<std::int64_t> saved_in;
    double in_this_house = 0;
    while (!game.has_ended() && game.seconds() < input.back().at + 60) {
        test::must(game.advance(1));
        for (const Error& message : game.take_messages()) EXPECT_EQ(message.code, "said") << message.message;
        const std::int64_t lamps = game.game()["lamps"].integer().value();
        in_this_house = saved_in.contains(lamps) ? 0 : in_this_house + 1;
        if (in_this_house < 20) continue;
        saved_in.insert(lamps);
        test::must(game.resume(game.save().value()));
        game.replay(input);
    }
    EXPECT_TRUE(game.has_ended()) << how_to_record;
    EXPECT_EQ(game.game()["lamps"].integer(), 8) << how_to_record;
    EXPECT_EQ(game.game()["finished"].boolean(), true);
    EXPECT_GE(saved_in.size(), 8);
}

TEST(Lamplighter, TheShowcaseHasADoorIntoIt) {
    Playthrough game = Playthrough::open("examples/showcase.level.json", {.stops_at_fault = true}).value();
    game.replay({{.at = 0, .move = dvec2(0, 1), .turn = {-90, 0}}, {.at = 1.35, .turn = {-50, 0}}});
    test::must(game.advance(3));
    EXPECT_EQ(game.settings().title, "Lamplighter");
}

} // namespace
} // namespace fold
