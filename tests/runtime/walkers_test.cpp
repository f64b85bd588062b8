#include "support/doorway.hpp"

#include <foldspace/runtime/world.hpp>

namespace fold::test {
namespace {

/// A player and an agent, who each go through a thin trigger and a door.
Doorway promenade() {
    Doorway door({});
    door.add_floors();
    door.add({.id = "me", .transform = {{-0.5, 0, 3}}}, Player{.walk_speed = 40});
    door.add({.id = "guard", .transform = {{0.5, 0, 3}}}, Agent{.target = "post", .speed = 3});
    door.add({.id = "post", .parent = door.far, .transform = {{0.5, 0, -4}}});
    door.add({.id = "beam", .transform = {{0, 1, 1.5}}}, Collider{.size = dvec3(9, 2, 0.001), .trigger = true});
    return door;
}

std::string events_over(World& world, int frames) {
    std::string happened;
    for (int frame = 0; frame < frames; ++frame) {
        EXPECT_TRUE(world.advance(1.0 / 30, {.move = {0, world.scene().time() < 0.3 ? 1 : 0}}));
        for (const PhysicsEvent& event : world.events())
            if (event.kind != PhysicsEvent::Kind::touch_began && event.kind != PhysicsEvent::Kind::touch_ended)
                happened += world.scene().id(event.object) + " " + world.scene().id(event.other) + ";";
    }
    return happened;
}

TEST(Walking, PlayersAndAgentsEnterAndLeaveEachTriggerOnceAlsoAcrossASave) {
    for (int pause = 1; pause < 40; pause += 2) {
        Doorway door = promenade();
        World world(door.scene, {.player = true});
        const std::string before = events_over(world, pause);
        Doorway again = promenade();
        World resumed(again.scene, {.player = true});
        ASSERT_TRUE(resumed.resume(world.save()));
        const std::string after = events_over(world, 45 - pause);
        EXPECT_EQ(events_over(resumed, 45 - pause), after) << pause;
        EXPECT_EQ(resumed.save(), world.save()) << pause;
        EXPECT_THAT(before + after, testing::MatchesRegex("(me (beam|entry);){3}guard beam;guard beam;guard entry;"));
    }
}

TEST(Walking, SettingThePlayersPlaceMovesItThereEvenToItsStart) {
    Doorway door = promenade();
    World world(door.scene, {.player = true});
    const ObjectId me = door.scene.find("me");
    events_over(world, 30);
    ASSERT_EQ(world.character()->centre.space, door.far_space);
    ASSERT_TRUE(door.scene.set(me, Player{.walk_speed = 1}));
    events_over(world, 1);
    EXPECT_EQ(world.character()->centre.space, door.far_space);
    ASSERT_TRUE(door.scene.set_transform(me, door.scene.transform(me)));
    events_over(world, 1);
    EXPECT_THAT(world.character()->centre.position, IsNear(dvec3(-0.5, 0.875, 3), 1e-6));
}

TEST(Walking, ABodyCanBeGivenAVelocityInTheFrameThatMadeIt) {
    Doorway door({.cut = false, .gravity = dvec3(0)});
    World world(door.scene);
    ASSERT_TRUE(world.advance(0.1));
    const ObjectId ball = door.add({}, Primitive{}, Body{});
    ASSERT_TRUE(world.physics().set_velocity(ball, {2, 0, 0}, dvec3(0)));
    ASSERT_TRUE(world.advance(1));
    EXPECT_THAT(door.scene.pose(ball).place().position, IsNear(dvec3(2, 0, 0), 1e-9));
}

} // namespace
} // namespace fold::test
