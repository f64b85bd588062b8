#include "simulation.hpp"
#include "support/random.hpp"

namespace fold::test {
namespace {

TEST(Solver, RandomStacksOfTwentyComeToRestAsTheirCutTwinsDo) {
    for (unsigned seed = 0; seed < 6; ++seed) {
        std::array<dvec3, 2> tops;
        for (const bool cut : {false, true}) {
            Random random(seed);
            Simulation world({.cut = cut, .portal = {.link = "door", .width = 8, .height = 40}, .centre = {0, 19, 0}});
            world.add_floors();
            const double size = random.between(0.2, 1);
            ObjectId top;
            dvec3 start;
            for (int level = 0; level < 20; ++level) {
                start = random.point(0.04 * size) * dvec3(1, 0, 1) + dvec3(0, size * (level + 0.5), 0);
                top = world.add_body(Shape::box, dvec3(size),
                                     {start, rotation_from_degrees({0, random.between(0, 90), 0})},
                                     {.mass = random.between(1, 3)}, start.z < 0 ? world.far : ObjectId{});
            }
            world.run(12);
            EXPECT_TRUE(world[top].asleep) << seed << cut;
            EXPECT_THAT(world.position(top), IsNear(start, 0.04)) << seed << cut;
            tops.at(cut ? 1 : 0) = world.position(top);
        }
        EXPECT_THAT(tops[1], IsNear(tops[0], 0.02)) << seed;
    }
}

TEST(Solver, AHeavyBodyRestsOrLandsOnALightOne) {
    for (unsigned seed = 50; seed < 62; ++seed) {
        Random random(seed);
        Simulation world({.cut = false});
        world.add({}, Primitive{Shape::plane, dvec3(20)});
        const double drop = seed % 2 == 0 ? 0 : random.between(0.2, 3);
        const dvec3 aside = random.point(0.08) * dvec3(1, 0, 1);
        const ObjectId light = world.add_body(Shape::box, {0.5, 0.2, 0.5}, {{0, 0.1, 0}});
        const ObjectId heavy = world.add_body(Shape::box, dvec3(0.8), {aside + dvec3(0, 0.6 + drop, 0)},
                                              {.mass = random.between(30, 100)});
        world.run(4);
        EXPECT_THAT(world.position(light), IsNear(dvec3(0, 0.1, 0), drop > 0 ? 0.03 : 2e-3)) << seed;
        EXPECT_THAT(world.position(heavy), IsNear(aside + dvec3(0, 0.6, 0), drop > 0 ? 0.05 : 4e-3)) << seed;
        EXPECT_TRUE(world[heavy].asleep) << seed;
    }
}

TEST(Solver, ACrateStaysPutOnATurntable) {
    for (const double degrees : {30.0, 60.0}) {
        Simulation world({.cut = false});
        const ObjectId table =
            world.add({}, Primitive{Shape::cylinder, {12, 0.2, 12}}, Motion{.spin_degrees = {0, degrees, 0}});
        const ObjectId crate = world.add_body(Shape::box, dvec3(0.5), {{3, 0.35, 0}}, {}, table);
        world.run(60);
        EXPECT_THAT(world.position(crate), IsNear(dvec3(3, 0.35, 0), 0.02)) << degrees;
    }
}

TEST(Solver, CollisionsInADoorwayEqualTheirUncutTwins) {
    for (unsigned seed = 0; seed < 900; ++seed) {
        std::array<dvec3, 2> velocities;
        for (const bool cut : {false, true}) {
            Random random(seed);
            Simulation world({.cut = cut, .far = random.pose(100), .gravity = weightless});
            if (cut) world.add_walls();
            const auto shape = static_cast<Shape>(seed % 3);
            const double speed = random.between(1, 20);
            const double meeting = random.between(-0.1, 0.1);
            const dquat turn = seed % 2 == 0 ? dquat(1, 0, 0, 0) : random.rotation();
            const dvec3 spin = seed % 4 == 3 ? random.point(500) : dvec3(0);
            const ObjectId first = world.add_body(shape, dvec3(0.4), {{0, 1.5, meeting + 1}, turn},
                                                  {.velocity = {0, 0, -speed}, .spin_degrees = spin, .restitution = 1});
            world.add_body(shape, dvec3(0.4), {{0, 1.5, meeting - 1}}, {.velocity = {0, 0, speed}, .restitution = 1},
                           world.far);
            world.run(1.05 / speed + 0.02);
            velocities.at(cut ? 1 : 0) = world.velocity(first);
            if (seed % 2 == 0) {
                EXPECT_THAT(world.velocity(first), IsNear(dvec3(0, 0, speed), 0.01 * speed)) << seed << cut;
            }
        }
        EXPECT_THAT(velocities[1], IsNear(velocities[0], 0.02)) << seed;
    }
}

TEST(Solver, ABulletMeetsABallThatIsComingOrGoingAlsoInADoorway) {
    for (unsigned seed = 0; seed < 60; ++seed) {
        Random random(seed);
        Simulation world({.cut = seed % 2 == 1, .gravity = weightless});
        const double fast = random.between(100, 900);
        const double slow = random.between(-60, 90);
        const double when = random.between(0.02, 0.03);
        const double where = random.between(-1, 1);
        const double start = where - slow * when;
        const ObjectId bullet =
            world.add_body(Shape::sphere, dvec3(0.01), {{0, 1.5, where + fast * when}}, {.velocity = {0, 0, -fast}});
        const ObjectId ball = world.add_body(Shape::sphere, dvec3(0.22), {{0, 1.5, start}}, {.velocity = {0, 0, slow}},
                                             start < 0 ? world.far : ObjectId{});
        world.run(0.1);
        for (const ObjectId body : {bullet, ball})
            EXPECT_THAT(world.velocity(body), IsNear(dvec3(0, 0, (slow - fast) / 2), 2)) << seed;
    }
}

TEST(Solver, NoRodLeavesARoomWithThinWalls) {
    for (unsigned seed = 0; seed < 6; ++seed) {
        Random random(seed);
        Simulation world({.cut = false});
        for (int axis = 0; axis < 3; ++axis)
            for (const double side : {-2.01, 2.01})
                world.box("", {}, dmat3(side)[axis], dvec3(4.04) - dmat3(4.02)[axis]);
        const Portal portal{.link = "door", .width = 2, .height = 2, .shape = static_cast<OpeningShape>(seed % 2)};
        world.add({.transform = {{1, -1, -2}}}, portal);
        world.add({.transform = {{0, -2, 0}, rotation_from_degrees({-90, 0, 0})}}, portal);
        std::vector<ObjectId> rods;
        for (int index = 0; index < 20; ++index)
            rods.push_back(world.add_body(
                index % 2 == 0 ? Shape::box : Shape::cylinder, {0.03, 1, 0.03}, {random.point(1.3), random.rotation()},
                {.velocity = random.point(60), .spin_degrees = random.point(3000), .restitution = 0.5}));
        world.run(1.5);
        for (const ObjectId rod : rods) {
            const dvec3 out = glm::abs(world.position(rod));
            EXPECT_LE(std::max({out.x, out.y, out.z}), 2.001) << seed;
        }
    }
}

TEST(Solver, ABodyMeetsItsOwnFarHalf) {
    // Two openings stand in a corner, so what goes into one comes out across its own way.
    const auto crossings = [](double length) {
        Simulation world({.cut = false, .gravity = weightless});
        world.add({}, Portal{.link = "corner"});
        world.add({.transform = {{-0.6, 0, 0.6}, rotation_from_degrees({0, 90, 0})}}, Portal{.link = "corner"});
        const ObjectId rod =
            world.add_body(Shape::box, {0.2, 0.2, length}, {{0, 0, length / 2 + 0.1}}, {.velocity = {0, 0, -1}});
        world.run(0.9);
        return glm::length(world.velocity(rod)) > 0.999 && world[rod].spin_degrees == dvec3(0);
    };
    EXPECT_FALSE(crossings(3));
    EXPECT_TRUE(crossings(0.8));
}

TEST(Solver, ForcesTorquesDampingAndLocksDoWhatTheySay) {
    Simulation world({.cut = false, .gravity = weightless});
    const ObjectId pushed = world.add_body(Shape::box, dvec3(1), {}, {.mass = 2});
    const ObjectId twisted = world.add_body(Shape::sphere, dvec3(1), {{5, 0, 0}}, {.mass = 10});
    const ObjectId damped =
        world.add_body(Shape::box, dvec3(1), {{10, 0, 0}},
                       {.velocity = {0, 1, 0}, .spin_degrees = {0, 90, 0}, .damping = 1, .spin_damping = 2});
    const ObjectId locked = world.add_body(Shape::box, {1, 2, 3}, {{15, 0, 0}, rotation_from_degrees({20, 30, 40})},
                                           {.lock_position = {.y = true}, .lock_rotation = {.x = true, .z = true}});
    world.physics.take_edits(world.scene, world.collision);
    ASSERT_TRUE(world.physics.apply_force(pushed, {}, {0, 0, 6}, 0.505));
    ASSERT_TRUE(world.physics.apply_torque(twisted, {0, 1, 0}, 1));
    ASSERT_TRUE(world.physics.apply_force(locked, {{15.5, 0.3, 0}}, {0, 1, 1}, 0.1));
    EXPECT_EQ(world.physics.apply_force(pushed, {}, dvec3(infinity)).error().code, "bad-value");
    world.run(1);
    EXPECT_THAT(world.velocity(pushed), IsNear(dvec3(0, 0, 1.515), 1e-9));
    EXPECT_NEAR(glm::radians(world[twisted].spin_degrees.y), 1, 0.01);
    EXPECT_NEAR(world.velocity(damped).y, std::exp(-1), 1e-9);
    EXPECT_NEAR(world[damped].spin_degrees.y, 90 * std::exp(-2), 1e-9);
    EXPECT_THAT(world.velocity(locked), IsNear(dvec3(0, 0, 0.1), 1e-9));
    EXPECT_THAT(world[locked].spin_degrees * dvec3(1, 0, 1), IsNear(dvec3(0), 1e-9));
    EXPECT_LT(world[locked].spin_degrees.y, -1);
}

TEST(Solver, ALockedAxisTurnsWithTheBodyThroughAnOpening) {
    Simulation world({.gravity = {3, 0, 0}});
    const ObjectId body =
        world.add_body(Shape::box, dvec3(0.2), {{0, 1.5, 1}}, {.velocity = {0, 0, -2}, .lock_position = {.x = true}});
    world.run(1);
    EXPECT_EQ(world[body].crossings, 1U);
    EXPECT_THAT(world.position(body), IsNear(dvec3(0, 1.5, -1), 1e-9));
}

TEST(Solver, AModelOfSeveralHullsIsHollow) {
    const auto ball_height = [](int hulls) {
        Simulation world({.cut = false});
        world.add_floors();
        auto cup = std::make_shared<Model>();
        for (const Transform& wall : {Transform{.position = {0, 0.05, 0}, .scale = {1, 0.1, 1}},
                                      Transform{.position = {0.45, 0.55, 0}, .scale = {0.1, 0.9, 1}},
                                      Transform{.position = {-0.45, 0.55, 0}, .scale = {0.1, 0.9, 1}},
                                      Transform{.position = {0, 0.55, 0.45}, .scale = {0.8, 0.9, 0.1}},
                                      Transform{.position = {0, 0.55, -0.45}, .scale = {0.8, 0.9, 0.1}}}) {
            cup->parts.push_back({.mesh = primitive_mesh(Shape::box)});
            cup->parts.back().node = static_cast<std::uint32_t>(cup->nodes.size());
            cup->nodes.push_back({.transform = wall, .model_from_node = to_matrix(wall)});
        }
        world.add({}, ModelInstance{.model = cup}, Body{.mass = 20, .hulls = hulls});
        const ObjectId ball = world.add_body(Shape::sphere, dvec3(0.2), {{0, 1.3, 0}}, {.velocity = {0.1, 0, 0}});
        world.run(2);
        return world.position(ball).y;
    };
    EXPECT_NEAR(ball_height(8), 0.2, 0.01);
    EXPECT_NEAR(ball_height(1), 1.1, 0.01);
}

TEST(Solver, ADoorCrushesABodyAndDoesNotPushItThroughTheWall) {
    for (unsigned seed = 0; seed < 24; ++seed) {
        Random random(seed);
        Simulation world({.cut = false});
        world.add_floors();
        world.box("wall", {}, {0, 1, -0.01}, {9, 4, 0.02});
        const double speed = random.between(0.3, 4);
        const ObjectId door = world.box("door", {}, {0, 1.5, 1.5}, {9, 3, 0.2});
        if (seed % 2 == 0) {
            ASSERT_TRUE(world.scene.set(door, Motion{.velocity = {0, 0, -speed}}));
        }
        const double size = random.between(0.1, 0.6);
        const ObjectId body = world.add_body(static_cast<Shape>(seed % 3), dvec3(size), {{0, size / 2, 0.8}});
        int crushes = 0;
        while (world.scene.time() < 3 / speed) {
            if (seed % 2 == 1) {
                ASSERT_TRUE(world.scene.set_transform(door, {{0, 1.5, 1.5 - speed * world.scene.time()}}));
            }
            world.run(Physics::step_seconds);
            ASSERT_GT(world.position(body).z, std::max(size / 2 - 0.05, 0.0)) << seed;
            for (const PhysicsEvent& event : world.physics.events())
                crushes += event.kind == PhysicsEvent::Kind::crushed && event.other == door ? 1 : 0;
        }
        EXPECT_EQ(crushes, 1) << seed;
    }
}

TEST(Solver, ATouchSaysHowHardItWas) {
    Simulation world({.cut = false, .gravity = weightless});
    world.add_floors();
    world.add_body(Shape::box, dvec3(1), {{0, 1, 0}}, {.mass = 3, .velocity = {0, -4, 0}, .restitution = 0.5});
    world.run(0.2);
    ASSERT_FALSE(world.physics.events().empty());
    EXPECT_NEAR(world.physics.events()[0].impulse, 3 * 4 * 1.5, 0.05);
}

TEST(Fields, TheSmallestBoxWinsAndAChangeWakesWhatIsInIt) {
    Simulation world({.cut = false, .gravity = weightless});
    world.add({}, GravityField{dvec3(40), {0, -1, 0}});
    const ObjectId small = world.add({.transform = {{9, 0, 0}, rotation_from_degrees({0, 0, 90}), dvec3(2)}},
                                     GravityField{dvec3(3), {0, -2, 0}});
    const ObjectId outer = world.add_body(Shape::sphere, dvec3(0.2), {});
    const ObjectId inner = world.add_body(Shape::sphere, dvec3(0.2), {{9, 2, 0}});
    const ObjectId outside = world.add_body(Shape::sphere, dvec3(0.2), {{50, 0, 0}});
    world.run(1);
    EXPECT_THAT(world.velocity(outer), IsNear(dvec3(0, -1, 0), 1e-9));
    EXPECT_THAT(world.velocity(inner), IsNear(dvec3(2, 0, 0), 1e-9));
    ASSERT_TRUE(world[outside].asleep);
    ASSERT_TRUE(world.scene.set_transform(small, {{50, 0, 0}}));
    world.run(0.5);
    EXPECT_THAT(world.velocity(outside), IsNear(dvec3(0, -1, 0), 1e-9));
}

} // namespace
} // namespace fold::test
