#include "simulation.hpp"
#include "support/random.hpp"

#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/task_arena.h>

namespace fold::test {
namespace {

using Kind = PhysicsEvent::Kind;

TEST(Bodies, EveryShapeComesToRestOnBoxesAndOnTriangles) {
    for (const bool triangles : {false, true}) {
        Simulation world({.cut = false});
        if (triangles)
            world.add({}, triangles_of(Shape::plane, {.scale = dvec3(40)}));
        else
            world.add_floors();
        const dquat tilt = rotation_from_degrees({10, 20, 5});
        const ObjectId box = world.add_body(Shape::box, dvec3(1), {{0, 2, 0}, tilt});
        const ObjectId ball = world.add_body(Shape::sphere, dvec3(1), {{3, 2, 0}});
        const ObjectId drum = world.add_body(Shape::cylinder, {1.5, 1, 1.5}, {{-3, 2, 0}, tilt});
        const ObjectId hull =
            world.add({.transform = {{6, 2, 0}, tilt}}, triangles_of(Shape::box, {{0, 3, 0}}), Body{});
        world.run(6);
        for (const ObjectId body : {box, ball, drum, hull}) {
            EXPECT_NEAR(world.position(body).y, 0.5, 2e-3) << body.row << triangles;
            EXPECT_TRUE(world[body].asleep) << body.row << triangles;
        }
    }
}

TEST(Bodies, AHeapFallsTheSameOnAnyNumberOfThreads) {
    const auto heap_on = [](int threads) {
        Simulation world({.cut = false});
        world.add_floors();
        std::vector<ObjectId> bodies;
        Random random(3);
        for (int index = 0; index < 200; ++index) {
            const dvec3 cell(glm::ivec3(index % 6, index / 36, index / 6 % 6));
            const Transform place{0.39 * cell + dvec3(random.between(0, 0.05), 0.2, 1)};
            bodies.push_back(world.add_body(index % 2 == 0 ? Shape::box : Shape::sphere, dvec3(0.4), place));
        }
        const tbb::global_control allowed(tbb::global_control::max_allowed_parallelism, threads);
        tbb::task_arena(threads).execute([&] { world.run(0.25); });
        std::vector<dvec3> positions(bodies.size());
        std::transform(bodies.begin(), bodies.end(), positions.begin(),
                       [&](ObjectId body) { return world.position(body); });
        return positions;
    };
    EXPECT_TRUE(heap_on(1) == heap_on(4));
}

TEST(Bodies, AStackStandsAndFallsWhenItsFloorGoes) {
    Simulation world({.cut = false});
    world.add_floors();
    ObjectId top;
    for (int level = 0; level < 8; ++level)
        top = world.add_body(Shape::box, dvec3(0.5), {{0.01 * (level % 2), 0.25 + 0.5 * level, 0}});
    world.run(5);
    EXPECT_THAT(world.position(top), IsNear(dvec3(0.01, 3.75, 0), 0.02));
    EXPECT_TRUE(world[top].asleep);
    ASSERT_TRUE(world.scene.destroy(world.scene.find("floor")));
    world.run(1);
    EXPECT_LT(world.position(top).y, 0);
}

TEST(Bodies, ATeleportedBodyLandsInItsNewSpaceAndDropsWhatItBore) {
    Simulation world({.cut = true});
    world.add_floors();
    const ObjectId lower = world.add_body(Shape::box, dvec3(1), {{0, 0.5, 4}});
    const ObjectId upper = world.add_body(Shape::box, dvec3(1), {{0, 1.5, 4}});
    EXPECT_EQ(world.physics.teleport(lower, {}).error().code, "not-a-body");
    world.run(3);
    ASSERT_TRUE(world[upper].asleep);

    const dvec3 there = transform_point(world.far_from_whole, dvec3(2, 2, -4));
    ASSERT_TRUE(world.physics.teleport(lower, {there, world.far_space}));
    world.run(3);
    EXPECT_EQ(world.scene.space(lower), world.far_space);
    EXPECT_THAT(world.position(lower), IsNear(dvec3(2, 0.5, -4), 0.01));
    EXPECT_THAT(world.position(upper), IsNear(dvec3(0, 0.5, 4), 0.01));
    EXPECT_EQ(world.physics.teleport(lower, {there, SpaceId{99}}).error().code, "stale-id");
}

TEST(Bodies, FrictionAndRestitutionAreThoseGiven) {
    Simulation world({.cut = false});
    // Tiles, whose seams must not catch the slider.
    for (int tile = -1; tile < 12; ++tile) world.box("", {}, {tile, -0.5, 0}, {1, 1, 9});
    const ObjectId slider = world.add_body(Shape::box, dvec3(0.4), {{0, 0.2, 0}}, {.velocity = {8, 0, 0}});
    const ObjectId ball = world.add_body(Shape::sphere, dvec3(0.4), {{0, 2.2, 3}}, {.restitution = 0.5});
    world.run(std::sqrt(4 / 9.81) * 1.5);
    EXPECT_NEAR(world.position(ball).y - 0.2, 0.5, 0.05);
    world.run(2);
    EXPECT_THAT(world.position(slider), IsNear(dvec3(64 / 9.81, 0.2, 0), 0.1));
}

TEST(Bodies, NothingFastPassesThroughAThinWallOrAnotherBody) {
    Random random(3);
    for (int round = 0; round < 60; ++round) {
        Simulation world({.cut = false, .gravity = weightless});
        const Transform wall{.rotation = rotation_from_degrees({90, 0, 0}), .scale = dvec3(1e4)};
        round % 2 == 0 ? world.add({.transform = wall}, Primitive{Shape::plane})
                       : world.add({}, triangles_of(Shape::plane, wall));
        const ObjectId body =
            world.add_body(static_cast<Shape>(round % 3), glm::abs(random.point(0.5)) + 0.03,
                           {{0, 0, 3}, random.rotation()}, {.velocity = {0, 0, -random.between(5, 1000)}});
        world.run(1);
        EXPECT_GT(world.position(body).z, 0) << round;
    }
    Simulation world({.cut = false, .gravity = weightless});
    const ObjectId crate = world.add_body(Shape::box, dvec3(0.5), {});
    world.add_body(Shape::sphere, dvec3(0.02), {{0, 0, 20}}, {.mass = 0.01, .velocity = {0, 0, -1000}});
    world.run(0.1);
    EXPECT_NEAR(world.velocity(crate).z, -10 / 1.01, 0.1);
}

TEST(Bodies, RideAFrameThatMovesByMotionOrByHand) {
    Simulation world({.cut = false});
    const ObjectId train = world.add({}, RigidFrame{}, Motion{.velocity = {30, 0, 0}});
    world.box("deck", train, {0, -0.1, 0}, {4, 0.2, 4});
    world.box("back", train, {-0.3, 1, 0}, {0.1, 2, 4});
    const ObjectId rider = world.add_body(Shape::box, dvec3(0.4), {{0, 0.2, 0}}, {}, train);
    const ObjectId cart = world.add({.transform = {{0, 0, 20}}}, RigidFrame{}, Primitive{.size = {4, 0.2, 4}});
    const ObjectId load = world.add_body(Shape::box, dvec3(0.4), {{0, 0.3, 20}});
    for (int frame = 1; frame <= 150; ++frame) {
        ASSERT_TRUE(world.scene.set_transform(cart, {{frame * 0.02, 0, 20}}));
        world.run(0.02);
        // Between two steps it is drawn where the train is, not a step behind.
        ASSERT_NEAR(world.scene.pose(rider).place().position.x, 30 * world.scene.time(), 0.01);
    }
    EXPECT_THAT(world.position(load), IsNear(dvec3(2.9, 0.3, 20), 0.1));
}

TEST(Bodies, AFallPassesATriggerAndAnotherLayerAndEachTouchIsAnEvent) {
    Simulation world({.cut = false});
    world.add_floors();
    const ObjectId trigger = world.add({.transform = {{0, 3, 0}}}, Collider{.trigger = true});
    world.add({.transform = {{0, 1.5, 0}}}, Collider{.shape = Shape::box, .layers = 2});
    const ObjectId ball = world.add_body(Shape::sphere, dvec3(0.2), {{0, 5, 0}});
    ASSERT_TRUE(world.scene.set(ball, Collider{.layers = 1}));
    world.run(3);
    const auto events = world.physics.events();
    ASSERT_EQ(events.size(), 3U);
    EXPECT_EQ(events[0].kind, Kind::trigger_entered);
    EXPECT_EQ(events[0].other, trigger);
    EXPECT_EQ(events[1].kind, Kind::trigger_left);
    EXPECT_EQ(events[2].kind, Kind::touch_began);
    EXPECT_EQ(events[2].other, world.scene.find("floor"));
    EXPECT_NEAR(events[2].speed, std::sqrt(2 * 9.81 * 4.9), 0.2);
    ASSERT_TRUE(world.physics.apply_impulse(ball, world[ball].centre, {0, 3, 0}));
    world.run(0.2);
    ASSERT_EQ(world.physics.events().size(), 1U);
    EXPECT_EQ(world.physics.events()[0].kind, Kind::touch_ended);
}

TEST(Bodies, TheResultDoesNotDependOnHowTimeIsDivided) {
    const auto outcome = [](int frames) {
        Simulation world({});
        world.add_floors();
        world.add({.transform = {{0, 0.3, 2}}}, Primitive{.size = {3, 0.5, 0.2}}, Motion{.spin_degrees = {0, 90, 0}});
        Random random(5);
        std::vector<ObjectId> bodies;
        for (int index = 0; index < 30; ++index)
            bodies.push_back(world.add_body(static_cast<Shape>(index % 3), dvec3(0.4),
                                            {random.point(1) + dvec3(0, 1.5, 2), random.rotation()},
                                            {.velocity = {0, 0, -4}}));
        for (int frame = 0; frame < frames; ++frame) world.run(2.0 / frames);
        std::vector<Pose> poses;
        for (const ObjectId body : bodies) poses.push_back(world[body].pose);
        return poses;
    };
    EXPECT_TRUE(outcome(1) == outcome(77));
}

TEST(Bodies, ACrowdInOnePlaceGivesAWarningAndBoundedWork) {
    Simulation world({.cut = false});
    for (int index = 0; index < 400; ++index) world.add_body(Shape::sphere, dvec3(1), {});
    world.run(Physics::step_seconds);
    EXPECT_LE(world.physics.events().size(), 400U * 48);
    EXPECT_EQ(world.physics.take_warnings().at(0).code, "crowded-bodies");
}

TEST(Bodies, BadInputGivesAMessageOrABoundedResult) {
    Simulation world({.cut = false, .gravity = {0, -500, 0}});
    world.box("block", {}, dvec3(0), dvec3(4));
    world.add_body(Shape::box, dvec3(1), {{9, 0, 0}}, {.mass = 9e-10});
    const ObjectId shapeless = world.add({}, Body{});
    const ObjectId buried = world.add_body(Shape::box, dvec3(1), {{0, 1, 0}});
    const ObjectId falling = world.add_body(Shape::box, dvec3(1), {{20, 0, 0}}, {.spin_degrees = dvec3(1e11)});
    world.run(25);
    const auto warnings = world.physics.take_warnings();
    ASSERT_EQ(warnings.size(), 2U);
    EXPECT_EQ(warnings[0].code, "bad-mass");
    EXPECT_THAT(warnings[0].message, testing::ContainsRegex("9e-10 kg.*at least 1e-09 kg"));
    EXPECT_EQ(warnings[1].code, "body-without-shape");
    EXPECT_THAT(world.position(buried), IsNear(dvec3(0, 2.5, 0), 0.05));
    EXPECT_NEAR(world.velocity(falling).y, -1e4, 1);
    EXPECT_LT(world.position(shapeless).y, -1000);
    for (const double seconds : {-1.0, 1e9, std::nan("")})
        EXPECT_EQ(world.physics.advance(world.scene, world.collision, seconds).error().code, "bad-time");
    EXPECT_FALSE(world.physics.set_velocity(buried, dvec3(infinity), dvec3(0)));
}

} // namespace
} // namespace fold::test
