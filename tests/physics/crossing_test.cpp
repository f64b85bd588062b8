#include "simulation.hpp"
#include "support/random.hpp"

#include <algorithm>

namespace fold::test {
namespace {

TEST(Crossing, ASnailAndABulletEachCrossAnUncutWallOnce) {
    Simulation world({.gravity = weightless});
    world.add_walls();
    const ObjectId snail = world.add_body(Shape::box, dvec3(0.2), {{0, 1, 5e-4}}, {.velocity = {0, 0, -1e-3}});
    const ObjectId bullet = world.add_body(Shape::sphere, dvec3(0.02), {{0.5, 2, 33}}, {.velocity = {0, 0, -1000}});
    const ObjectId wide = world.add_body(Shape::sphere, dvec3(0.02), {{1.5, 2, 33}}, {.velocity = {0, 0, -1000}});
    world.run(1);
    EXPECT_THAT(world.position(snail), IsNear(dvec3(0, 1, -5e-4), 1e-9));
    EXPECT_THAT(world.position(bullet), IsNear(dvec3(0.5, 2, -967), 1e-6));
    EXPECT_THAT(world.position(wide), IsNear(dvec3(1.5, 2, 0.01), 1e-3));
    for (const ObjectId body : {snail, bullet}) EXPECT_EQ(world[body].crossings, 1U);
    ASSERT_GE(world.physics.events().size(), 1U);
    EXPECT_EQ(world.physics.events().back().kind, PhysicsEvent::Kind::crossed);
    EXPECT_EQ(world.physics.events().back().other, world.entry);
}

TEST(Crossing, SeveralOpeningsInOneStepAreEachCounted) {
    Simulation world({.cut = false, .gravity = weightless});
    world.add({}, Portal{.link = "loop"});
    world.add({.transform = {{0, 0, 2}, rotation_from_degrees({0, 180, 0})}}, Portal{.link = "loop"});
    const ObjectId bullet = world.add_body(Shape::sphere, dvec3(0.02), {{0, 0, 1}}, {.velocity = {0, 0, -1000}});
    world.run(1);
    EXPECT_EQ(world[bullet].crossings, 500U);
    EXPECT_THAT(world.position(bullet), IsNear(dvec3(0, 0, 1), 1e-6));
    EXPECT_NEAR(world.scene.runtime_pose(bullet)->last_transition[3].z, 1000, 1e-6);
}

TEST(Crossing, WhatIsTooWideStopsAndAWindowStopsEverything) {
    const auto crosses = [](const Portal& portal, const dvec3& size, double speed, bool walls = true) {
        Simulation world({.portal = portal, .gravity = weightless});
        if (walls) world.add_walls();
        const ObjectId body = world.add_body(Shape::box, size, {{0, 1.5, 1}}, {.velocity = {0, 0, -speed}});
        world.run(1);
        if (world[body].crossings == 0) {
            EXPECT_NEAR(world.position(body).z, size.z / 2, 0.005 + 3e-4 * speed) << speed;
        }
        return world[body].crossings == 1;
    };
    const Portal square{.link = "door", .width = 2, .height = 2};
    Portal round = square;
    round.shape = OpeningShape::ellipse;
    Portal window = square;
    window.passes_bodies = false;
    for (const double speed : {2.0, 20.0, 1000.0}) {
        EXPECT_TRUE(crosses(square, {1.9, 1.9, 0.2}, speed));
        EXPECT_FALSE(crosses(square, {2.2, 0.4, 0.2}, speed));
        EXPECT_TRUE(crosses(round, {1.3, 1.3, 0.2}, speed));
        EXPECT_FALSE(crosses(round, {1.6, 1.6, 0.2}, speed));
        EXPECT_FALSE(crosses(window, dvec3(0.2), speed, false));
    }
}

TEST(Crossing, AMovingOpeningSweepsOverASleepingBodyAndKeepsRelativeVelocity) {
    Simulation world({.gravity = weightless});
    const ObjectId wall = world.box("wall", {}, {0, 0, -0.25}, {40, 40, 0.5});
    for (const ObjectId object : {wall, world.entry})
        ASSERT_TRUE(world.scene.set(object, Motion{.velocity = {0, 0, 3}}));
    const ObjectId body = world.add_body(Shape::box, dvec3(0.3), {{0, 1, 3}});
    world.run(0.7);
    EXPECT_TRUE(world[body].asleep);
    world.run(1.3);
    EXPECT_EQ(world[body].crossings, 1U);
    EXPECT_THAT(world.position(body), IsNear(dvec3(0, 1, -3), 1e-6));
    EXPECT_THAT(world.velocity(body), IsNear(dvec3(0, 0, -3), 1e-9));
}

TEST(Crossing, AnOpeningOnABodyGoesWithIt) {
    Simulation world({.gravity = weightless});
    const ObjectId board = world.add_body(Shape::box, {5, 5, 0.2}, {{0, 0, -0.1}}, {.velocity = {0, 0, 2}});
    ASSERT_TRUE(world.scene.set_parent(world.entry, board));
    ASSERT_TRUE(world.scene.set_transform(world.entry, {{0, 0, 0.1}}));
    const ObjectId ball = world.add_body(Shape::sphere, dvec3(0.3), {{0, 0, 1}});
    world.run(1);
    EXPECT_THAT(world.position(ball), IsNear(dvec3(0, 1.5, -1), 1e-6));
    EXPECT_EQ(world[board].crossings, 0U);
}

TEST(Crossing, AnExitThatIsNotEnterableLetsBodiesOutAndNotIn) {
    Simulation world({.gravity = weightless});
    world.add_walls();
    Portal exit = *world.scene.get<Portal>(world.exit);
    exit.enterable = false;
    ASSERT_TRUE(world.scene.set(world.exit, exit));
    const ObjectId out = world.add_body(Shape::box, dvec3(0.4), {{0, 1, 1}}, {.velocity = {0, 0, -2}});
    const ObjectId in = world.add_body(Shape::box, dvec3(0.4), {{0, 2, -1}}, {.velocity = {0, 0, 2}}, world.far);
    world.run(1);
    EXPECT_THAT(world.position(out), IsNear(dvec3(0, 1, -1), 1e-6));
    EXPECT_THAT(world.position(in), IsNear(dvec3(0, 2, -0.2), 2e-3));
}

TEST(Straddling, APlankRestsOnBothSidesAndEndsWholeWhenTheOpeningCloses) {
    Simulation world({});
    world.add_walls();
    world.box("floor", {}, {0, -0.5, 5}, {9, 1, 10});
    world.box("trestle", {}, {0, 0.4, 1.3}, {1, 0.8, 0.2});
    world.box("far-trestle", world.far, {0, 0.4, -1.1}, {1, 0.8, 0.2});
    const ObjectId plank = world.add_body(Shape::box, {0.4, 0.2, 3}, {{0, 0.9, 0.1}});
    const ObjectId load = world.add_body(Shape::box, dvec3(0.3), {{0, 1.4, -0.6}}, {.mass = 3}, world.far);
    world.run(3);
    EXPECT_THAT(world.position(plank), IsNear(dvec3(0, 0.9, 0.1), 5e-3));
    EXPECT_THAT(world.position(load), IsNear(dvec3(0, 1.15, -0.6), 0.01));
    EXPECT_EQ(world.scene.runtime_pose(plank)->straddles, world.entry);
    ASSERT_TRUE(world.scene.set_visible(world.exit, false));
    world.run(3);
    EXPECT_FALSE(world.scene.runtime_pose(plank)->straddles);
    EXPECT_EQ(world[plank].centre.space, SpaceId{});
    EXPECT_GT(world.position(plank).z, 1);
    EXPECT_LT(glm::length(world.velocity(plank)), 1);
    EXPECT_LT(world.position(load).y, -1);
}

TEST(Straddling, ItIsDrawnWithoutAJumpAtEveryInstant) {
    Simulation world({.far = {{9, 0, 0}, rotation_from_degrees({20, 50, 10}), dvec3(2)},
                      .portal = {.link = "door", .width = 2, .height = 3, .resize = true},
                      .gravity = weightless});
    const ObjectId body = world.add_body(Shape::box, dvec3(0.5), {{0, 1, 0.5}}, {.velocity = {0, 0, -1}});
    for (int frame = 1; frame < 300; ++frame) {
        world.run(1 / 301.0);
        const RuntimePose& shown = *world.scene.runtime_pose(body);
        const double z = 0.5 - frame / 301.0;
        ASSERT_THAT(world.in_whole(shown.pose.place()), IsNear(dvec3(0, 1, z), 1e-9));
        ASSERT_EQ(shown.crossings, z < 0 ? 1U : 0U);
        if (std::abs(z) < 0.25) {
            ASSERT_EQ(shown.straddles, z < 0 ? world.exit : world.entry);
        }
    }
    const RuntimePose& shown = *world.scene.runtime_pose(body);
    EXPECT_THAT(dvec3(shown.last_transition[0]), IsNear(dvec3(world.far_from_whole[0]), 1e-9));
    EXPECT_NEAR(glm::length(shown.pose.space_from_local[0]), 2, 1e-9);
}

TEST(Straddling, ACarriedBodyFollowsThroughAnOpeningAndBack) {
    Simulation world({});
    world.add_walls();
    const ObjectId body = world.add_body(Shape::box, dvec3(0.3), {{0, 1.5, 1}});
    world.run(0);
    for (int frame = 0; frame <= 360; ++frame) {
        const double eye = std::abs(frame - 180) / 60.0;
        Pose hand{to_matrix({{0, 1.5, 3}})};
        const Route route = world.scene.topology()->move(hand, {0, 0, eye - 3.5});
        ASSERT_TRUE(world.physics.pull(body, {hand.place(), transform_vector(route.end_from_start, {0, 0, -1})}, 1.5,
                                       dvec3(0), 1 / 60.0));
        world.run(1 / 60.0);
        ASSERT_THAT(world.position(body), IsNear(dvec3(0, 1.5, eye - 2), 0.1));
    }
    EXPECT_EQ(world[body].crossings, 2U);
}

TEST(Straddling, ABodyTipsOverALedgeAtTheOpeningOnlyOnceItsCentreIsBeyond) {
    for (const double z : {0.1, -0.1}) {
        Simulation world({.centre = dvec3(0)});
        world.box("floor", {}, {0, -0.5, 0}, {9, 1, 9});
        const ObjectId plank =
            world.add_body(Shape::box, {0.4, 0.1, 1.2}, {{0, 0.05, z}}, {}, z < 0 ? world.far : ObjectId{});
        world.run(2);
        EXPECT_TRUE(z > 0 ? std::abs(world.position(plank).y - 0.05) < 2e-3 : world.position(plank).y < -1) << z;
    }
}

TEST(Straddling, ABodyRestsAcrossAResizingOpening) {
    for (const double scale : {0.25, 4.0}) {
        Simulation world({.far = {{9, 0, 0}, rotation_from_degrees({0, 50, 0}), dvec3(scale)},
                          .portal = {.link = "door", .width = 2, .height = 3, .resize = true}});
        world.add_floors();
        world.add_walls();
        const ObjectId plank = world.add_body(Shape::box, {0.4, 0.2, 2}, {{0, 0.3, 0.1}});
        const ObjectId load = world.add_body(Shape::box, dvec3(0.3), {{0, 0.6, -0.6}}, {}, world.far);
        world.run(4);
        EXPECT_NEAR(world.position(plank).y, 0.1, 3e-3);
        EXPECT_NEAR(world.position(load).y, 0.35, 5e-3);
        EXPECT_TRUE(world[plank].asleep);
    }
}

TEST(Crossing, NothingEscapesASealedRoomWithOpeningsInItsWalls) {
    std::uint32_t crossings = 0;
    for (unsigned seed = 50; seed < 60; ++seed) {
        Random random(seed);
        Simulation world({.cut = false});
        const std::array<dvec3, 6> turns{{{0, 0, 0}, {0, 90, 0}, {0, 180, 0}, {0, 270, 0}, {-90, 0, 0}, {90, 0, 0}}};
        for (std::size_t face = 0; face < turns.size(); ++face) {
            const dquat turn = rotation_from_degrees(turns.at(face));
            const ObjectId wall =
                world.add({.transform = {turn * dvec3(0, 0, -2), turn}}, Primitive{}, Collider{.solid = false});
            const Transform sheet{.rotation = rotation_from_degrees({90, 0, 0}), .scale = dvec3(4.2)};
            if (seed % 2 == 0)
                world.box("", wall, {0, 0, -0.1}, {4.4, 4.4, 0.2});
            else
                world.add({.parent = wall}, triangles_of(Shape::plane, sheet));
            const Portal portal{.link = std::to_string((face + seed) % 3),
                                .width = 1.6,
                                .height = 2,
                                .shape = static_cast<OpeningShape>(seed / 2 % 2)};
            world.add({.parent = wall,
                       .transform = {random.point(0.6) * dvec3(1, 1, 0),
                                     rotation_from_degrees({0, 0, random.between(0, 360)})}},
                      portal);
        }
        std::vector<ObjectId> bodies;
        for (int index = 0; index < 10; ++index)
            bodies.push_back(world.add_body(static_cast<Shape>(index % 3), glm::abs(random.point(0.7)) + 0.1,
                                            {random.point(1.3), random.rotation()},
                                            {.velocity = random.point(index == 0 ? 100 : 10),
                                             .spin_degrees = random.point(400),
                                             .restitution = 0.6}));
        for (int step = 0; step < 240; ++step) {
            world.run(Physics::step_seconds);
            for (const ObjectId body : bodies) {
                const dvec3 out = glm::abs(world.position(body));
                ASSERT_LE(std::max({out.x, out.y, out.z}), 2.001) << "seed " << seed << ", step " << step;
            }
        }
        for (const ObjectId body : bodies) crossings += world[body].crossings;
    }
    EXPECT_GT(crossings, 30U);
}

/// How far apart a seeded throw ends in a cut world and in its uncut twin, after a second.
double twins_disagree(unsigned seed, bool broken = false) {
    std::array<dvec3, 2> bodies;
    std::array<dvec3, 2> targets;
    for (const bool cut : {false, true}) {
        Random random(seed);
        const Transform far = random.pose(1000);
        const Portal portal{.link = "door", .width = 8, .height = 8, .shape = static_cast<OpeningShape>(seed % 2)};
        Simulation world({.cut = cut, .far = far, .portal = portal, .centre = random.point(0.5) * dvec3(1, 1, 0)});
        world.add_floors();
        if (cut) world.add_walls();
        if (cut && broken) world.box("extra", world.far, {0, 0, -1}, {9, 9, 0.2});
        const Transform start{random.point(0.3) + dvec3(0, 1, 1.5), random.rotation()};
        const Body thrown{.velocity = random.point(0.5) - dvec3(0, 0, 5), .spin_degrees = random.point(200)};
        const ObjectId body =
            world.add_body(static_cast<Shape>(seed % 3), dvec3(random.between(0.3, 0.7)), start, thrown);
        const ObjectId target =
            world.add_body(Shape::sphere, dvec3(0.8), {{start.position.x, 0.4, -0.45}}, {}, world.far);
        world.run(1);
        bodies.at(cut ? 1 : 0) = world.position(body);
        targets.at(cut ? 1 : 0) = world.position(target);
    }
    return std::max(glm::distance(bodies[0], bodies[1]), glm::distance(targets[0], targets[1]));
}

TEST(Twins, ThrowsAtRandomOpeningsAgreeWithTheUncutWorld) {
    // Each tumbles onto the floor and into a ball at the threshold. A face that lands across the plane is solved in
    // another order than in the twin, and a tumble then magnifies the difference.
    std::vector<double> differences;
    for (unsigned seed = 0; seed < 120; ++seed) {
        differences.push_back(twins_disagree(seed));
        const bool ball = static_cast<Shape>(seed % 3) == Shape::sphere;
        EXPECT_LT(differences.back(), ball ? 1e-3 : 0.3) << seed;
    }
    std::sort(differences.begin(), differences.end());
    EXPECT_LT(differences[60], 1e-5);
    EXPECT_LT(differences[108], 0.02);
    EXPECT_GT(twins_disagree(0, true), 0.3);
}

} // namespace
} // namespace fold::test
