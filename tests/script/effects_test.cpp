#include "scene/effects.hpp"
#include "support/scripted.hpp"

namespace fold::test {
namespace {

TEST(EffectScripts, ALaserTellsWhatItStrikesBeyondAnOpening) {
    const Data game = Scripted().run_lua(R"(function start()
        local hit = world.find("beam"):laser_hit()
        game.struck = {hit.object.id, hit.space, math.floor(hit.distance + 0.5), hit.route.portals[1].id}
        world.find("beam").laser.reach = 5
        game.short = world.find("beam"):laser_hit() == nil
    end)",
                                         0.1, hall_with_a_door + R"(
        {"id": "beam", "position": [0, 1, 0], "mesh": {}, "laser": {}},
        {"id": "target", "parent": "far", "position": [13.5, 1, 5], "mesh": {}},)");
    EXPECT_THAT(game, IsJson(R"({"struck": ["target", "far", 7, "a"], "short": true})"));
}

TEST(EffectScripts, BurstsOfOneStepAddUpAndOldOnesAreForgotten) {
    const Data game = Scripted().run_lua(R"(function start()
        local sparks = world.find("sparks")
        sparks:burst(5)
        wait(0.5)
        sparks:burst(3)
        sparks:burst(4)
        game.fired = {#sparks.emitter.fired, sparks.emitter.fired[1].count}
        game.refused = {pcall(sparks.burst, sparks, -1) == false, pcall(sparks.burst, world.find("it"), 1) == false}
    end)",
                                         1, R"({"id": "sparks", "emitter": {"life": [0.1, 0.2]}},)");
    EXPECT_THAT(game, IsJson(R"({"fired": [1, 7], "refused": [true, true]})"));
}

TEST(EffectScripts, ARopeIsToldItsJointsRouteAndWhenThatBreaks) {
    Scripted scripted;
    scripted.folder.write("it.lua", "function start(self) wait(0.2) self:break_joint() end");
    Playthrough game = scripted.start(hall_with_a_door + R"(
        {"id": "hook", "parent": "far", "position": [12, 1, 5]},
        {"id": "bob", "position": [0, 1, -2], "mesh": {}, "body": {}, "joint": {"type": "rope", "to": "hook"},
         "rope": {}, "script": "it.lua"})");
    const Scene& scene = game.level().scene();
    ASSERT_TRUE(game.advance(0.1));
    const RopeRoute route = *scene.get<RopeRoute>(scene.find("bob"));
    EXPECT_EQ(route.portals, std::vector{scene.find("a")});
    EXPECT_NEAR(route.length, 4, 1e-6);
    EXPECT_FALSE(route.broken);
    ASSERT_TRUE(game.advance(0.2));
    EXPECT_TRUE(scene.get<RopeRoute>(scene.find("bob"))->broken);
}

} // namespace
} // namespace fold::test
