// Clips, tweens and sounds, as scripts use them.
#include "support/doorway.hpp"
#include "support/scripted.hpp"

#include <foldspace/scene/animation.hpp>
#include <foldspace/scene/sounds.hpp>

namespace fold::test {
namespace {

using testing::HasSubstr;

/// A game's folder with the showcase's fox and its tune.
class Lively : public testing::Test, protected Scripted {
protected:
    Lively() {
        std::filesystem::copy_file("examples/showcase/models/fox.glb", folder.path() / "fox.glb");
        std::filesystem::copy_file("examples/showcase/tune.ogg", folder.path() / "tune.ogg");
    }

    std::string fault_of(const std::string& call, const std::string& others = "") {
        const Result<Playthrough> game = try_lua("function start(self) " + call + " end", 0.1, others);
        return game ? "none" : game.error().message;
    }
};

const std::string gaited_fox = R"("model": {"path": "fox.glb", "animation": "move"},
    "animator": {"blends": [{"name": "move", "by": "speed", "clips": [
        {"clip": "stand", "at": 0}, {"clip": "walk", "at": 0.6}, {"clip": "run", "at": 3.6}]}]})";

TEST_F(Lively, AClipFinishesItsOwnLengthAfterItIsPlayedOrStopsLooping) {
    folder.write("fox.lua", R"(
        function start(self) self:after(1, "slow") self:after(3, "go") end
        function slow(self)
          local before = self:bone_pose("Hind4.L").position
          self.model.speed = 0.5
          self.model.loop = false
          game.jump = (self:bone_pose("Hind4.L").position - before):length()
        end
        function go(self) self:play("walk", {loop = false, fade = 0.1, speed = 2}) end
        function finished(self, clip) game[#game + 1] = {clip, math.floor(world.time * 50 + 0.5)} end)");
    Playthrough game = start(R"({"model": {"path": "fox.glb", "animation": "trot"}, "script": "fox.lua"})");
    must(game.advance(5));
    EXPECT_LT(game.game()["jump"].number().value(), 1e-6);
    // Half of the trot's 0.4 s is left, at half speed. The walk takes 0.62 s, at double.
    EXPECT_THAT(game.game()["1"], IsJson(R"(["trot", 70])"));
    EXPECT_THAT(game.game()["2"], IsJson(R"(["walk", 166])"));
    EXPECT_EQ(game.game().size(), 3);
}

TEST_F(Lively, AnAgentsBlendFollowsItsSpeedThroughAnOpeningAndItsWholeLengthStraddles) {
    Playthrough game = start(hall_with_a_door + R"({"id": "goal", "parent": "far", "position": [13, 0, 5]},
        {"id": "fox", "position": [0, 0, -2], "agent": {"target": "goal", "speed": 2, "radius": 0.15, "height": 0.6},)" +
                             gaited_fox + "}");
    const Scene& scene = game.level().scene();
    const ObjectId fox = scene.find("fox");
    const auto value = [&] { return scene.get<Animator>(fox)->blends[0].value; };
    must(game.advance(0.3));
    for (int step = 0; step < 30; ++step) {
        must(game.advance(0.05));
        EXPECT_NEAR(value(), 2, 0.1) << step;
        const Place place = scene.pose(fox).place();
        const double from_door = place.space == SpaceId{} ? place.position.z + 4 : place.position.x - 10;
        EXPECT_TRUE(from_door > 0.7 || scene.runtime_pose(fox)->straddles) << step;
    }
    EXPECT_NE(scene.space(fox), SpaceId{});
    must(game.advance(2));
    EXPECT_EQ(value(), 0);
}

TEST_F(Lively, EveryEasingReachesItsEndWithoutAJump) {
    for (const std::string easing : {"linear", "in", "out", "in_out", "back", "bounce", "elastic"}) {
        const Data game = run_lua("local easing = '" + easing + R"('
            function start(self) self:tween({["position.x"] = 1}, 4, {easing = easing}) end
            function update(self)
              game.jump = math.max(game.jump or 0, math.abs(self.position.x - (game.x or 0)))
              game.x = self.position.x
            end)",
                                  4);
        EXPECT_EQ(game["x"].number(), 1) << easing;
        EXPECT_LT(game["jump"].number().value(), 0.04) << easing;
    }
}

TEST_F(Lively, TweensTakeAnyNumericKeyAndTellOfTheirEnds) {
    const Data game = run_lua(R"(
        function start(self)
          self.light, self.data, self.rotation = {intensity = 2}, {heat = 0}, {0, 170, 0}
          world.material("paint", {roughness = 0})
          self:tween({["light.intensity"] = 6, ["data.heat"] = 1, scale = 3, rotation = {0, -150, 0}}, 1,
                     {easing = "linear", name = "first"})
          self:tween({["light.color"] = {0, 0, 0}}, 0.25, {easing = "elastic", delay = 0.5, name = "second"})
          self:tween({roughness = 1}, 0.25, {material = "paint", repeats = "to_and_fro"})
          self:after(0.5, "look")
        end
        function look(self)
          game.half = {self.light.intensity, self.data.heat, self.scale.y, math.floor(self.rotation.y + 0.5),
                       self.light.color.x, math.floor(world.material("paint").roughness * 100)}
          self:stop_tweens("scale")
        end
        function tweened(self, name) game[name] = {math.floor(world.time * 100 + 0.5), self.scale.x} end)",
                              1.5);
    EXPECT_THAT(game, IsJson(R"({"half": [4, 0.5, 2, -170, 1, 0], "second": [75, 2], "first": [100, 2]})"));
}

TEST_F(Lively, WhatIsTweenedCarriesBodiesAgentsAndPlayers) {
    Playthrough game = start(R"({"id": "raft", "position": [0, -0.5, 0], "mesh": {"size": [8, 1, 8]},
         "tweens": [{"to": {"position": [5, 1.5, 0], "rotation.y": 90}, "seconds": 4, "delay": 0.5}]},
        {"id": "crate", "position": [2, 0.25, 0], "mesh": {"size": [0.5, 0.5, 0.5]}, "body": {}},
        {"id": "guard", "position": [0, 0, 2], "agent": {}}, {"id": "me", "position": [-2, 0, 0], "player": {}})",
                             "[]");
    must(game.advance(5));
    EXPECT_THAT(place_of(game, "crate").position, IsNear(dvec3(5, 2.25, -2), 0.1));
    EXPECT_THAT(place_of(game, "guard").position, IsNear(dvec3(7, 2, 0), 0.2));
    EXPECT_THAT(place_of(game, "me").position, IsNear(dvec3(5, 2, 2), 0.1));
    EXPECT_TRUE(game.level().scene().with<Tweens>().empty());
}

TEST_F(Lively, ASaveKeepsClipsBlendsTweensAndSoundsToTheBit) {
    folder.write("fox.lua", R"(
        function start(self) world.play_music("tune.ogg") self:after(0.1, "act") end
        function act(self)
          local choice = math.random(5)
          if choice == 1 then self:play("stand", {part = "Neck", fade = 0.4, loop = false, speed = 9}) end
          if choice == 2 then self:tween({["agent.speed"] = 3 * math.random()}, 0.7) end
          if choice == 3 then self:seek(math.random(), {fade = 0.5}) end
          if choice == 4 then self:play_sound("tune.ogg", {pitch = 4}):stop_sound(0.3) end
          if choice == 5 then world.set_volume("music", math.random(), 0.6) end
          self:after(0.15, "act")
        end
        function finished(self) game.ends = (game.ends or 0) + 1 end
        function update(self) game.hat, game.sounds = world.find("hat"):place().position, #world.with("sound") end)");
    Playthrough game = start(hall_with_a_door + R"({"id": "goal", "position": [9, 0, 9]},
        {"id": "hat", "parent": "fox", "bone": "Head"},
        {"id": "fox", "agent": {"target": "goal"}, "script": "fox.lua", )" +
                             gaited_fox + "}");
    for (int round = 0; round < 4; ++round) {
        must(game.advance(0.5));
        Playthrough resumed = open();
        must(resumed.resume(game.save().value()));
        for (Playthrough* each : {&game, &resumed}) must(each->advance(0.75));
        EXPECT_EQ(resumed.game().to_json(), game.game().to_json()) << round;
        EXPECT_EQ(bus_gain(resumed.level().scene(), "music"), bus_gain(game.level().scene(), "music"));
    }
    EXPECT_GT(game.game()["ends"].integer().value_or(0), 0);
}

TEST_F(Lively, OneShotsComeFromTheirPlacesAndGoWhenTheyHaveEnded) {
    std::filesystem::create_directory(folder.path() / "shed");
    std::filesystem::copy_file("tests/level/data/click.wav", folder.path() / "shed/click.wav");
    folder.write("shed/ball.lua", R"(
        function touched(self, other, speed, impulse, at)
          game.knock = game.knock or world.play_sound("click.wav", {at = at, gain = speed / 10})
          game.own = game.own or self:play_sound("click.wav", {loop = true})
        end)");
    write_level(R"({"id": "ball", "position": [0, 1, 0], "mesh": {}, "body": {}, "script": "ball.lua"})",
                "shed/a.level.json");
    Playthrough game =
        start(hall_with_a_door + R"({"parent": "far", "position": [10, 0, 5], "level": "shed/a.level.json"})");
    const Scene& scene = game.level().scene();
    must(game.advance(0.4));
    ASSERT_EQ(scene.with<Sound>().size(), 2);
    for (const ObjectId object : scene.with<Sound>())
        EXPECT_TRUE(std::filesystem::equivalent(scene.get<Sound>(object)->file, folder.path() / "shed/click.wav"));
    const ObjectId knock = scene.find(game.game()["knock"].text().value());
    EXPECT_NEAR(scene.get<Sound>(knock)->gain, std::sqrt(9.81) / 10, 0.02);
    EXPECT_EQ(scene.space_name(scene.space(knock)), "far");
    EXPECT_NEAR(scene.pose(knock).place().position.y, 0, 0.05);
    must(game.advance(1));
    EXPECT_FALSE(scene.contains(knock));
    EXPECT_EQ(scene.with<Sound>().size(), 1);
}

TEST_F(Lively, MistakesAreNamed) {
    const std::string fox = R"({"id": "fox", "model": "fox.glb"},)";
    EXPECT_THAT(fault_of("self:play('walk')"), HasSubstr("has no model"));
    EXPECT_THAT(fault_of("world.find('fox'):play('fly')", fox), HasSubstr("It has stand, walk, trot, run"));
    EXPECT_THAT(fault_of("world.find('fox'):play('run', {fades = 1})", fox), HasSubstr("no option \"fades\""));
    EXPECT_THAT(fault_of("self:attach('fox', 'Wing')", fox), HasSubstr("no node \"Wing\""));
    EXPECT_THAT(fault_of("self:tween({visible = 1}, 1)"), HasSubstr("needs numbers"));
    EXPECT_THAT(fault_of("self:tween({position = {1, 2}}, 1)"), HasSubstr("cannot be tweened"));
    EXPECT_THAT(fault_of("self:tween({rotation = 5}, 1)"), HasSubstr("cannot be tweened"));
    EXPECT_THAT(fault_of("self:tween({scale = 2}, 0 / 0)"), HasSubstr("seconds"));
    EXPECT_THAT(fault_of("world.play_sound('absent.wav')"), HasSubstr("there is no sound"));
    EXPECT_THAT(fault_of("world.play_sound('tune.ogg', {pitch = 0})"), HasSubstr("pitch"));
    EXPECT_THAT(fault_of("self:replay_sound()"), HasSubstr("has no sound"));
}

} // namespace
} // namespace fold::test
