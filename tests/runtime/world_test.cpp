#include "support/doorway.hpp"
#include "support/random.hpp"

#include <foldspace/runtime/world.hpp>

namespace fold::test {
namespace {

const CharacterInput forward{.move = {0, 1}};

/// Bodies thrown at a door past a turning paddle, one that sleeps apart, and a player.
Doorway playground() {
    Doorway door({});
    door.add_floors();
    door.add_walls();
    door.add({.transform = {{0, 0.3, -3}}}, Primitive{.size = {3, 0.5, 0.2}}, Motion{.spin_degrees = {0, 90, 0}});
    door.add({.id = "hero", .transform = {{0, 0, 5}}}, Player{});
    door.add({.id = "sleeper", .transform = {{9, 0.5, 9}}}, Primitive{}, Body{});
    Random random(2);
    for (int index = 0; index < 12; ++index)
        door.add({.id = "thrown " + std::to_string(index),
                  .transform = {random.point(0.7) + dvec3(0, 1.5, 2), random.rotation()}},
                 Primitive{static_cast<Shape>(index % 3), dvec3(0.3)}, Body{.velocity = {0, 0, -3}});
    return door;
}

void run(World& world, int frames, const CharacterInput& input = {}) {
    for (int frame = 0; frame < frames; ++frame) ASSERT_TRUE(world.advance(1 / 50.0, input));
}

TEST(World, ASaveResumesExactlyInAnotherWorld) {
    Doorway first = playground();
    World running(first.scene, {.player = true});
    run(running, 43, forward);
    const std::string saved = running.save();
    run(running, 70, forward);

    Doorway second = playground();
    World resumed(second.scene, {.player = true});
    run(resumed, 5);
    ASSERT_TRUE(resumed.resume(saved));
    EXPECT_EQ(resumed.save(), saved);
    run(resumed, 70, forward);
    EXPECT_EQ(resumed.save(), running.save());
    EXPECT_NE(resumed.save(), saved);
    EXPECT_EQ(resumed.character()->crossings, 1U);
}

TEST(World, ADamagedSaveIsRefusedOrRunsAndNeverCrashes) {
    Doorway door = playground();
    World world(door.scene, {.player = true});
    run(world, 30);
    const std::string saved = world.save();
    for (const std::string& text :
         {std::string(), std::string("[]"), std::string(100000, '['), saved.substr(0, saved.size() / 2)}) {
        EXPECT_EQ(world.resume(text).error().code, "bad-save");
        EXPECT_EQ(world.save(), saved);
    }
    Random random(1);
    int resumed = 0;
    for (int round = 0; round < 150; ++round) {
        std::string text = saved;
        const std::size_t at = text.find_first_of("0123456789", random.below(text.find_last_of("0123456789")));
        text.replace(at, 1, std::array{"9e9", "-", "0", "77777777"}.at(random.below(4)));
        if (!world.resume(text)) continue;
        ++resumed;
        run(world, 2);
    }
    EXPECT_GT(resumed, 20);
}

TEST(World, StoppingRestoresTheSceneAndRunningAgainRepeatsItself) {
    Doorway door = playground();
    const ObjectId body = door.scene.find("thrown 0");
    const Pose authored = door.scene.pose(body);
    World world(door.scene, {.player = true});
    run(world, 60, forward);
    const std::string first = world.save();
    EXPECT_NE(door.scene.pose(body), authored);
    world.stop();
    EXPECT_EQ(door.scene.time(), 0);
    EXPECT_EQ(door.scene.pose(body), authored);
    EXPECT_EQ(door.scene.runtime_pose(door.scene.find("hero")), nullptr);
    run(world, 60, forward);
    EXPECT_EQ(world.save(), first);
}

TEST(World, SeekingGoesEitherWay) {
    Doorway door({.cut = false, .gravity = dvec3(0)});
    const ObjectId body = door.add({}, Primitive{}, Body{.velocity = {2, 0, 0}});
    World world(door.scene);
    for (const double time : {-0.25, 0.0, 1.004, 0.5}) {
        ASSERT_TRUE(world.seek(time));
        EXPECT_EQ(door.scene.time(), time);
        EXPECT_THAT(door.scene.pose(body).place().position, IsNear(dvec3(2 * time, 0, 0), 1e-9));
    }
    EXPECT_EQ(world.seek(1e6).error().code, "bad-time");
}

TEST(World, TheEyeCarriesItsCrossingAndThePlayerHasEvents) {
    Doorway door({});
    door.add_floors();
    const ObjectId trigger = door.add({.parent = door.far, .transform = {{0, 1, -2}}}, Collider{.trigger = true});
    door.add({.transform = {{0, 1.6, 2}}}, Camera{.fov_degrees = 75});
    World world(door.scene, {.player = true});
    Eye last = world.take_eye();
    EXPECT_TRUE(last.cut);
    EXPECT_EQ(last.camera.fov_degrees, 75);
    std::vector<ObjectId> met;
    std::vector<ObjectId> touched;
    int crossed = 0;
    for (int frame = 0; frame < 100; ++frame) {
        run(world, 1, forward);
        for (const PhysicsEvent& event : world.events()) {
            const bool touch =
                event.kind == PhysicsEvent::Kind::touch_began || event.kind == PhysicsEvent::Kind::touch_ended;
            (touch ? touched : met).push_back(event.other);
        }
        const Eye eye = world.take_eye();
        const dvec3 before = transform_point(eye.crossed.value_or(dmat4(1)), last.pose.place().position);
        ASSERT_THAT(eye.pose.place().position, IsNear(before, 0.07));
        ASSERT_FALSE(eye.cut);
        crossed += eye.crossed ? 1 : 0;
        last = eye;
    }
    EXPECT_EQ(crossed, 1);
    EXPECT_EQ(met, (std::vector{door.entry, trigger, trigger}));
    EXPECT_EQ(std::ranges::count(touched, door.scene.find("floor")), 2);

    ASSERT_TRUE(door.scene.destroy(door.scene.find("far")));
    run(world, 1);
    EXPECT_THAT(world.eye_pose().place().position, IsNear(dvec3(0, 1.6, 2), 1e-9));
}

TEST(World, ThePlayerPushesALightCrateAndNotAHeavyOne) {
    for (const double mass : {5.0, 5000.0}) {
        Doorway door({.cut = false});
        door.add_floors();
        door.add({.transform = {{0, 0, 2}}}, Player{});
        const ObjectId crate = door.add({.transform = {{0, 0.5, 0}}}, Primitive{}, Body{.mass = mass});
        World world(door.scene, {.player = true});
        run(world, 100, forward);
        const double moved = -door.scene.pose(crate).place().position.z;
        EXPECT_TRUE(mass < 10 ? moved > 2 : moved < 0.01) << moved;
    }
}

TEST(CameraFollower, TakesACameraWithMotionThroughAnOpeningWhetherOrNotItSawTheCrossing) {
    Doorway door({.gravity = dvec3(0)});
    const ObjectId camera = door.add({.transform = {{0, 1, 1.1}}}, Camera{}, Motion{.velocity = {0, 0, -2}});
    CameraFollower follower;
    int crossed = 0;
    for (int frame = 0; frame <= 10; ++frame) {
        door.scene.set_time(frame * 0.1);
        const Eye eye = follower.follow(door.scene, camera);
        const double z = 1.1 - frame * 0.2;
        ASSERT_EQ(eye.pose.space == door.far_space, z < 0) << frame;
        ASSERT_THAT(door.in_whole(eye.pose.place()), IsNear(dvec3(0, 1, z), 1e-9));
        EXPECT_EQ(CameraFollower().follow(door.scene, camera).pose.space, eye.pose.space);
        crossed += eye.crossed ? 1 : 0;
    }
    EXPECT_EQ(crossed, 1);
}

TEST(CameraFollower, GoesThroughAnOpeningAheadOfTheBodyThatCarriesIt) {
    Doorway door({.gravity = dvec3(0)});
    const ObjectId body =
        door.add({.transform = {{0, 1, 2}}}, Primitive{.size = {0.2, 0.2, 2}}, Body{.velocity = {0, 0, -2}});
    const ObjectId camera = door.add({.parent = body, .transform = {{0, 0.2, -0.9}}}, Camera{});
    World world(door.scene);
    CameraFollower follower;
    int crossed = 0;
    for (int frame = 1; frame <= 100; ++frame) {
        run(world, 1);
        const Eye eye = follower.follow(door.scene, camera);
        const double z = 1.1 - frame * 0.04;
        ASSERT_EQ(eye.pose.space == door.far_space, z < 0) << frame;
        ASSERT_THAT(door.in_whole(eye.pose.place()), IsNear(dvec3(0, 1.2, z), 1e-9));
        crossed += eye.crossed ? 1 : 0;
    }
    EXPECT_EQ(crossed, 1);
}

} // namespace
} // namespace fold::test
