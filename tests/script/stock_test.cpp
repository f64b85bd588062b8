// The stock behaviours, played.
#include "support/doorway.hpp"
#include "support/scripted.hpp"

#include <foldspace/script/scripts.hpp>

namespace fold::test {
namespace {

const std::string floor_and_player = R"({"id": "floor", "position": [0, -0.5, 0], "mesh": {"size": [60, 1, 60]}},
    {"id": "me", "player": {}},)";

std::string said_in(Playthrough& game) {
    std::string said;
    for (const Error& message : game.take_messages()) said += message.message + "\n";
    return said;
}

TEST(Stock, EveryScriptHasPropertiesToShow) {
    for (int stock = 1; stock <= static_cast<int>(StockScript::level_exit); ++stock)
        EXPECT_GT(default_properties({.stock = static_cast<StockScript>(stock)}).value().size(), 0U) << stock;
}

TEST(Stock, HandsPickUpThroughADoorCarryBackAndThrowThroughIt) {
    Scripted scripted;
    Playthrough game = scripted.start(
        hall_with_a_door + R"({"id": "me", "position": [0, 0, -3], "player": {}},
        {"id": "stand", "parent": "far", "position": [11, 0.7, 5], "mesh": {"size": [0.3, 1.4, 0.3]}},
        {"id": "crate", "parent": "far", "position": [11, 1.6, 5], "mesh": {"size": [0.4, 0.4, 0.4]}, "body": {}})",
        R"([{"at": 0.1, "press": "use", "move": [0, -1]}, {"at": 1.1, "move": [0, 0]}, {"at": 1.7, "press": "fire"}])");
    must(game.advance(1.6));
    EXPECT_EQ(place_of(game, "crate").space, SpaceId{});
    EXPECT_THAT(place_of(game, "crate").position, IsNear(dvec3(0, 1.6, -1.4), 0.2));
    must(game.level().scene().destroy(game.level().scene().find("stand")));
    must(game.advance(0.55));
    EXPECT_EQ(place_of(game, "crate").space, game.level().scene().find_space("far"));
    EXPECT_FALSE(game.level().scene().find("blue-portal")) << "the click that throws shoots nothing";
}

TEST(Stock, PortalsSlideToFitRideTheirWallAndCanBeWalkedThrough) {
    Scripted scripted;
    Playthrough game = scripted.start(floor_and_player + R"(
        {"id": "north", "position": [-4.8, 2, -3.1], "mesh": {"size": [10, 4, 0.2]}},
        {"id": "east", "position": [5.1, 2, 0], "mesh": {"size": [0.2, 4, 10]}, "motion": {"velocity": [0, 0, 0.5]}},
        {"id": "south", "position": [0, 2, 6], "mesh": {"size": [10, 4, 0.2]}, "data": {"portals": false}},
        {"id": "post", "position": [-3, 2, 0], "mesh": {"size": [0.5, 4, 0.5]}})",
                                      "[]");
    const auto shoot = [&](double turn, const char* action) {
        game.give({.turn = {turn, 0}, .press = {action}});
        must(game.advance(2 * Playthrough::step_seconds));
        return said_in(game).empty();
    };
    ASSERT_TRUE(shoot(0, "fire"));
    EXPECT_THAT(place_of(game, "blue-portal").position, IsNear(dvec3(-0.5, 1.11, -3), 0.002));
    EXPECT_FALSE(shoot(0, "orange_portal"));
    EXPECT_FALSE(shoot(90, "blue_portal"));
    EXPECT_FALSE(shoot(90, "blue_portal"));
    ASSERT_TRUE(shoot(90, "orange_portal"));
    ASSERT_EQ(game.level().scene().topology()->openings().size(), 2U);
    game.give({.move = dvec2(0, 1), .turn = {90 + glm::degrees(std::atan(0.5 / 3)), 0}});
    must(game.advance(2));
    EXPECT_EQ(game.world().character()->crossings, 1U);
    EXPECT_THAT(place_of(game, "orange-portal").position, IsNear(dvec3(5, 1.11, 1), 0.02));
    shoot(0, "remove_portals");
    EXPECT_TRUE(game.level().scene().with<Portal>().empty());
}

TEST(Stock, AGameCanTurnOffTheGunCarryingAndFlying) {
    for (const std::string on : {"true", "false"}) {
        Scripted scripted;
        Playthrough game =
            scripted.start(hall_with_a_door + R"({"id": "me", "position": [4, 0, 0], "player": {}, "game": {"gun": )" +
                               on + ", \"flying\": " + on + "}}",
                           R"([{"at": 0, "press": ["fire", "fly"]}])");
        must(game.advance(0.1));
        EXPECT_EQ(game.is_flying(), on == "true");
        EXPECT_EQ(static_cast<bool>(game.level().scene().find("blue-portal")), on == "true");
    }
}

TEST(Stock, AMisspeltActionInTheInputGivesOneWarning) {
    Scripted scripted;
    Playthrough game = scripted.start(hall_with_a_door + R"({"id": "me", "position": [4, 0, 0], "player": {}})",
                                      R"([{"at": 0, "hold": "Run", "press": "jump"}, {"at": 0.05, "release": "Run"}])");
    must(game.advance(0.1));
    const std::vector<Error> messages = game.take_messages();
    ASSERT_EQ(messages.size(), 1);
    EXPECT_EQ(messages[0].code, "unknown-action");
    EXPECT_THAT(messages[0].message, testing::HasSubstr("Did you mean \"run\"?"));
}

TEST(Stock, ADoorThatNeedsTwoOpensForAButtonAndAPlateAndShutsAgain) {
    Scripted scripted;
    Playthrough game = scripted.start(floor_and_player + R"(
        {"id": "door", "position": [5, 1, 0], "mesh": {}, "script": {"stock": "sliding_door", "properties": {"needs": 2, "speed": 10}}},
        {"id": "button", "position": [0, 1.6, -2], "mesh": {"size": [0.3, 0.3, 0.1]},
         "script": {"stock": "button", "properties": {"target": "door", "seconds": 1}}},
        {"id": "plate", "position": [-5, 0.1, 0], "collider": {"trigger": true, "size": [2, 0.2, 2]},
         "script": {"stock": "pressure_plate", "properties": {"target": "door", "mass": 15}}},
        {"id": "light", "position": [-5.5, 0.25, 0], "mesh": {"size": [0.5, 0.5, 0.5]}, "body": {"mass": 10}},
        {"id": "late", "position": [-4.5, 3, 0], "mesh": {"size": [0.5, 0.5, 0.5]}, "body": {"mass": 10}})",
                                      R"([{"at": 0.2, "press": "use"}])");
    const auto height_at = [&](double seconds) {
        must(game.advance(seconds - game.seconds()));
        return place_of(game, "door").position.y;
    };
    EXPECT_EQ(height_at(0.6), 1);
    EXPECT_EQ(height_at(1.1), 3.2);
    EXPECT_EQ(height_at(1.6), 1);
    EXPECT_NEAR(place_of(game, "button").position.z, -2, 1e-9);
}

TEST(Stock, ALiftCarriesThePlayerUpAndDown) {
    Scripted scripted;
    Playthrough game = scripted.start(R"({"id": "me", "player": {}},
        {"id": "lift", "position": [0, -0.1, 0], "mesh": {"size": [2, 0.2, 2]}, "script": {"stock": "lift", "properties": {"pause": 0.5}}})",
                                      "[]");
    must(game.advance(2.8));
    EXPECT_NEAR(place_of(game, "me").position.y, 3, 0.03);
    must(game.advance(2.5));
    EXPECT_NEAR(place_of(game, "me").position.y, 0, 0.03);
}

TEST(Stock, AKillVolumeGoesBackToTheCheckpointAndAnExitGoesOn) {
    Scripted scripted;
    scripted.write_level(floor_and_player + R"({"id": "end", "position": [0, 1, -1], "collider": {"trigger": true},
        "script": {"stock": "level_exit"}})",
                         "last.level.json");
    Playthrough game = scripted.start(floor_and_player + R"(
        {"id": "safe", "position": [0, 1, -3], "collider": {"trigger": true}, "script": {"stock": "checkpoint"}},
        {"id": "pit", "position": [0, 1, -6], "collider": {"trigger": true}, "script": {"stock": "kill_volume"}},
        {"id": "ball", "position": [4, 1, -6], "mesh": "sphere", "body": {"velocity": [-9, 0, 0]}},
        {"id": "exit", "position": [4, 1, -3], "collider": {"trigger": true, "size": [1, 2, 4]},
         "script": {"stock": "level_exit", "properties": {"level": "last.level.json"}}})",
                                      R"([{"at": 0, "move": [0, 1]}, {"at": 2.1, "turn": [-90, 0]}])");
    must(game.advance(2));
    EXPECT_EQ(game.worlds_begun(), 2U);
    EXPECT_NEAR(place_of(game, "me").position.z, -2.9, 0.5);
    EXPECT_NEAR(place_of(game, "ball").position.x, 4, 0.01);
    EXPECT_EQ(said_in(game), "Checkpoint\n");
    EXPECT_TRUE(game.take_checkpoint());
    must(game.advance(3));
    EXPECT_TRUE(game.level().scene().find("end"));
    EXPECT_TRUE(game.has_ended());
}

} // namespace
} // namespace fold::test
