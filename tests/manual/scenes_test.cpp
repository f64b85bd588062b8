// The manual's C++ that needs no GPU. Each test gives a block what it takes for granted, and looks at what it did.
#include "blocks.hpp"

#include "render/stage.hpp"
#include "support/scripted.hpp"
#include <foldspace/assets/model.hpp>
#include <foldspace/audio/audio.hpp>
#include <foldspace/level/fields.hpp>
#include <foldspace/navigation/navigation.hpp>
#include <foldspace/runtime/client.hpp>
#include <foldspace/scene/declaration.hpp>
#include <foldspace/scene/edits.hpp>
#include <foldspace/scene/history.hpp>

#include <cassert>

namespace fold::test {
namespace {

using SceneBlocks = InScratchFolder;

Level level_with(const std::string& objects) {
    return must(Level::from_text(R"({"foldspace": 1, "objects": [)" + objects + "]}"));
}

TEST_F(SceneBlocks, TwoPortalsAreLinkedAndAPorchIsUndone) {
#include "blocks/scene-api-1.inc"
    EXPECT_EQ(scene.topology()->exit_of(scene.topology()->find(door)).portal, exit);

#include "blocks/scene-api-3.inc"
    EXPECT_FALSE(scene.find("porch"));
    History(scene).redo();
    ASSERT_TRUE(scene.find("porch"));
    EXPECT_EQ(scene.get<Light>(scene.find("porch"))->intensity, 20);
}

TEST_F(SceneBlocks, AVehicleStartsARigidFrame) {
    Scene scene;
    const ObjectId cart = must(scene.create({.id = "cart"}));
    const ObjectId wheel = must(scene.create({.id = "wheel", .parent = cart}));
    const ObjectId rock = must(scene.create({.id = "rock"}));
#include "blocks/scene-api-2.inc"
    EXPECT_EQ(scene.frame(wheel), scene.frame(rock));
    must(scene.set(cart, Vehicle{}));
    EXPECT_NE(scene.frame(wheel), scene.frame(rock));
}

TEST_F(SceneBlocks, ALevelIsSavedBrighterAndGainsAnInstance) {
    folder.write("garden.level.json", R"({"foldspace": 1, "objects": [{"id": "lamp", "light": {}}]})");
#include "blocks/scene-api-4.inc"
    EXPECT_TRUE(level.scene().find("home/hearth"));
    const Level brighter = must(Level::open("brighter.level.json"));
    EXPECT_EQ(brighter.scene().get<Light>(brighter.scene().find("lamp"))->intensity, 40);
}

#include "blocks/components-1.inc"

TEST_F(SceneBlocks, ASystemFindsEachTurretOfALevel) {
    must(turret_registered);
    Level level = level_with(R"({"id": "flag"}, {"id": "gun", "Turret": {"target": "flag"}})");
    World world(level);
    static std::string aimed_at;
    static constexpr auto aim = [](Scene& scene, ObjectId gun, double) { aimed_at = scene.get<Turret>(gun)->target; };
#include "blocks/components-2.inc"
    must(world.advance(0.1));
    EXPECT_EQ(aimed_at, "flag");
}

TEST_F(SceneBlocks, AChestGainsACoin) {
    Level level = must(Level::from_text(
        R"({"foldspace": 1, "data": {"title": "Hoard"}, "objects": [{"id": "chest", "data": {"coins": 2}}]})"));
    Scene& scene = level.scene();
    const ObjectId chest = scene.find("chest");
#include "blocks/components-4.inc"
    EXPECT_THAT(data_of(scene, chest), IsJson(R"({"coins": 3})"));
    EXPECT_EQ(title, "Hoard");
}

TEST_F(SceneBlocks, AModelIsMadeOfOneRedTriangle) {
#include "blocks/gltf-1.inc"
    ASSERT_EQ(model->parts.size(), 1U);
    EXPECT_EQ(model->parts[0].mesh->vertices.size(), 3U);
    EXPECT_EQ(model->parts[0].material->base_color, vec4(1, 0.2F, 0.1F, 1));
}

TEST_F(SceneBlocks, APathLeadsThroughADoor) {
    Level level = level_with(hall_with_a_door + R"({"id": "goal", "parent": "far", "position": [13, 0, 5]})");
    World world(level);
    const Place here{.position = {0, 0, 0}};
    const Place there = level.scene().pose(level.scene().find("goal")).place();
#include "blocks/paths-1.inc"
    EXPECT_THAT(must(path).portals, testing::ElementsAre(level.scene().find("a")));
    EXPECT_NEAR(must(path).length, 7, 0.2);
}

TEST_F(SceneBlocks, AWholeProgramWalksInTheShowcase) {
    const Ran ran = Process({WALK_PROGRAM}, repository).wait();
    EXPECT_EQ(ran.status, 0) << ran.err;
    EXPECT_THAT(ran.out, testing::ContainsRegex("Standing on [a-z]"));
}

TEST_F(SceneBlocks, ASoundIsHeardAfterAnUpdate) {
    std::filesystem::copy_file(repository / "examples/lamplighter/sounds/click.ogg", "click.ogg");
    Level level = level_with(R"({"id": "clock", "position": [0, 0, -1], "sound": "click.ogg"})");
    World world(level);
    Audio audio(Audio::Output::samples);
    const double seconds = 0.1;
    const auto loudest = [&] {
        std::vector<float> samples(Audio::sample_rate);
        audio.render(samples);
        return std::ranges::max(samples);
    };
    must(world.advance(seconds));
    EXPECT_EQ(loudest(), 0);
#include "blocks/sound-1.inc"
    EXPECT_GT(loudest(), 0.001);
}

TEST_F(SceneBlocks, AClientJoinsAServer) {
    const std::string objects = hall_with_a_door + R"({"id": "me", "player": {}})";
    Level served = level_with(objects);
    Server server = must(Server::open(served.scene(), {.port = 0}));
    Level level = level_with(objects);
    const std::uint16_t port = server.port();
    const double seconds = Server::tick_seconds;
    const CharacterInput input{.move = {0, 1}};
#include "blocks/network-1.inc"
    must(ran);
    for (int tick = 0; tick < 30; ++tick) {
        must(server.advance(seconds));
        must(client->advance(seconds, input));
    }
    EXPECT_EQ(client->number(), 1U);
    EXPECT_LT(client->world().eye_pose().place().position.z, -0.2);
}

} // namespace
} // namespace fold::test
