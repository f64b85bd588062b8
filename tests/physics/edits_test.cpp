#include "physics/snapshot.hpp"
#include "simulation.hpp"
#include "support/random.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <map>

namespace fold::test {
namespace {

TEST(Edits, SettingAPlaceMovesABodyThereAndNoOtherEditMovesIt) {
    Simulation world({.cut = false, .gravity = weightless});
    const ObjectId folder = world.add({});
    const ObjectId body = world.add_body(Shape::box, dvec3(1), {}, {.velocity = {1, 0, 0}});
    Scene& scene = world.scene;
    const std::vector<std::function<Result<>()>> edits{
        [&] {
            return scene.set(body, Body{.velocity = {1, 0, 0}, .friction = 0.1});
        },
        [&] {
            return scene.set(body, Body{.mass = 9, .velocity = {1, 0, 0}});
        },
        [&] {
            return scene.set(body, Primitive{Shape::sphere, dvec3(2)});
        },
        [&] { return scene.set(body, Collider{.layers = 2}); },
        [&] { return scene.set_parent(body, folder); },
        [&] {
            return scene.set_transform(folder, {{0, 50, 0}});
        },
        [&] { return scene.set_transform(body, {.scale = dvec3(2)}); },
        [&] {
            return scene.set_transform(body, {.rotation = rotation_from_degrees({0, 0, 30}), .scale = dvec3(2)});
        },
        [&] { return scene.set_id(body, "renamed"); }};
    world.run(1);
    for (const auto& edit : edits) {
        ASSERT_TRUE(edit());
        world.run(1);
        ASSERT_THAT(world.position(body), IsNear(dvec3(scene.time(), 0, 0), 1e-9));
    }
    EXPECT_THAT(dvec3(world[body].pose.space_from_local[0]), IsNear(dvec3(std::sqrt(3), 1, 0), 1e-9));

    ASSERT_TRUE(scene.set_visible(folder, false));
    world.run(1);
    EXPECT_FALSE(world.physics.body(body));
    ASSERT_TRUE(scene.set_visible(folder, true));
    world.run(1);
    EXPECT_THAT(world.position(body), IsNear(dvec3(11, 0, 0), 1e-9));

    // Its transform has not changed, and setting it still takes it there.
    ASSERT_TRUE(scene.set_transform(body, scene.transform(body)));
    world.run(1);
    EXPECT_THAT(world.position(body), IsNear(dvec3(1, 50, 0), 1e-9));

    ASSERT_TRUE(scene.remove<Body>(body));
    world.run(1);
    EXPECT_FALSE(world.physics.body(body));
    EXPECT_THAT(scene.pose(body).place().position, IsNear(dvec3(1, 50, 0), 1e-9));
    ASSERT_TRUE(scene.set(body, Body{}));
    world.run(1);
    ASSERT_TRUE(scene.set(body, Body{.velocity = {0, 0, 2}}));
    world.run(1);
    EXPECT_THAT(world.position(body), IsNear(dvec3(1, 50, 2), 1e-9));
}

TEST(Edits, WhatRestsOnABodyFallsWhenThatIsHiddenMovedOrRemoved) {
    for (int kind = 0; kind < 3; ++kind) {
        Simulation world({.cut = false});
        world.add_floors();
        const ObjectId lower = world.add_body(Shape::box, dvec3(1), {{0, 0.5, 0}});
        const ObjectId upper = world.add_body(Shape::box, dvec3(1), {{0, 1.5, 0}});
        world.run(2);
        ASSERT_TRUE(world[upper].asleep);
        Scene& scene = world.scene;
        ASSERT_TRUE(kind == 0   ? scene.set_visible(lower, false)
                    : kind == 1 ? scene.set_transform(lower, {{5, 0.5, 0}})
                                : scene.destroy(lower));
        world.run(1);
        EXPECT_NEAR(world.position(upper).y, 0.5, 1e-3) << kind;
    }
}

TEST(Edits, ABodyRidesAPlainMeshThatEditsMoveAndIsNotFlungByOneThatJumps) {
    Simulation world({.cut = false});
    const ObjectId lift = world.box("lift", {}, {0, -0.1, 0}, {9, 0.2, 9});
    const ObjectId load = world.add_body(Shape::box, dvec3(0.4), {{0, 0.2, 0}});
    for (int step = 0; step <= 240; ++step) {
        if (step % 2 == 0) {
            ASSERT_TRUE(world.scene.set_transform(lift, {{step / 120.0, -0.1, 0}}));
        }
        world.run(Physics::step_seconds);
    }
    EXPECT_NEAR(world.velocity(load).x, 1, 0.01);
    world.run(1);
    ASSERT_TRUE(world.scene.set_transform(lift, {{2, 0.05, 0}}));
    world.run(Physics::step_seconds);
    world.run(0.1);
    EXPECT_LT(world.position(load).y, 0.36);
}

/// How many more times each pair has entered than left.
class Tally {
public:
    void add(std::span<const PhysicsEvent> events) {
        for (const PhysicsEvent& event : events) {
            if (event.kind == PhysicsEvent::Kind::trigger_entered) {
                ++entered;
                EXPECT_EQ((++inside_[{event.object, event.other}]), 1);
            }
            if (event.kind == PhysicsEvent::Kind::trigger_left) {
                ++left;
                EXPECT_EQ((--inside_[{event.object, event.other}]), 0);
            }
        }
    }

    int entered = 0;
    int left = 0;

private:
    std::map<std::pair<ObjectId, ObjectId>, int> inside_;
};

TEST(Triggers, MissNothingHoweverThinOrFastOnEitherSideOfAnOpening) {
    for (unsigned seed = 0; seed < 40; ++seed) {
        Random random(seed);
        Simulation world({.cut = seed % 2 == 1, .gravity = weightless});
        for (const double z : {random.between(0.01, 3), -random.between(0.01, 3)})
            world.add({.parent = z < 0 ? world.far : ObjectId{}, .transform = {{0, 1.5, z}}},
                      Collider{.size = dvec3(2, 2, 1e-3), .trigger = true});
        const double speed = std::exp(random.between(1, 7));
        world.add_body(static_cast<Shape>(seed % 3), dvec3(random.between(0.01, 0.4)), {{0, 1.5, 4}, random.rotation()},
                       {.velocity = {0, 0, -speed}});
        world.run(8 / speed + 0.02);
        Tally tally;
        tally.add(world.physics.events());
        EXPECT_EQ(tally.entered, 2) << seed;
        EXPECT_EQ(tally.left, 2) << seed;
    }
}

TEST(Triggers, OneThatFliesPastASleepingBodySeesIt) {
    Simulation world({.cut = false, .gravity = weightless});
    world.add({.transform = {{0, 0, -200.7}}}, Collider{.size = dvec3(2, 2, 0.01), .trigger = true},
              Motion{{0, 0, 200}});
    world.add_body(Shape::box, dvec3(0.1), {});
    world.run(2);
    Tally tally;
    tally.add(world.physics.events());
    EXPECT_EQ(tally.entered, 1);
    EXPECT_EQ(tally.left, 1);
}

TEST(Triggers, EveryEnteredGetsOneLeftUnderRandomEdits) {
    for (unsigned seed = 0; seed < 10; ++seed) {
        Random random(seed);
        Simulation world({.cut = false, .gravity = weightless});
        Scene& scene = world.scene;
        std::vector<ObjectId> things;
        for (int index = 0; index < 3; ++index) {
            things.push_back(world.add({.transform = {random.point(1)}}, Collider{.size = dvec3(3), .trigger = true}));
            things.push_back(world.add_body(Shape::box, dvec3(0.3), {random.point(2)}));
            things.push_back(world.add({.transform = {random.point(2)}}, Agent{}));
        }
        Tally tally;
        for (int round = 0; round < 60; ++round) {
            const std::size_t index = random.below(things.size());
            const ObjectId thing = things[index];
            const std::size_t edit = random.below(3);
            if (edit == 0) (void)scene.set_visible(thing, !scene.visible(thing));
            if (edit == 1) (void)scene.set_transform(thing, {random.point(3)});
            if (edit == 2 && index % 3 == 0)
                (void)scene.set(thing, Collider{.size = dvec3(3), .solid = false, .trigger = round % 2 == 0});
            if (edit == 2 && index % 3 == 1)
                (void)(round % 2 == 0 ? scene.remove<Body>(thing) : scene.set(thing, Body{}));
            world.collision.update(scene);
            world.run(round % 10 == 0 ? 0.7 : 0.02);
            tally.add(world.physics.events());
        }
        for (std::size_t index = 0; index < things.size(); ++index)
            if ((index % 3 == 0) == (seed % 2 == 0)) (void)scene.destroy(things[index]);
        world.run(0.02);
        tally.add(world.physics.events());
        EXPECT_GT(tally.entered, 3) << seed;
        EXPECT_EQ(tally.entered, tally.left) << seed;
    }
}

/// A bit of everything, with edits on the way. They are made from the step's number, so they can be made again.
class Playground : public Simulation {
public:
    Playground() : Simulation({}) {
        add_floors();
        Random random(7);
        lift_ = box("lift", {}, {4, 0.1, 3}, {2, 0.2, 2});
        add({.id = "zone", .transform = {{0, 0.5, 0.5}}}, Collider{.size = dvec3(2), .trigger = true});
        add({.id = "updraught", .transform = {{0, 1, 2}}}, GravityField{dvec3(1), {0, 5, 0}});
        for (int index = 0; index < 12; ++index) {
            const dvec3 position = index < 2 ? dvec3(4, 0.4 + 0.4 * index, 3) : random.point(0.7) + dvec3(0, 1.5, 1.5);
            const ObjectId body = add({.id = std::to_string(index), .transform = {position}},
                                      Primitive{static_cast<Shape>(index % 3), dvec3(0.3)},
                                      Body{.velocity = {0, 0, index < 2 ? 0 : -3}, .restitution = 0.3});
            if (index < 6) continue;
            (void)scene.set(body, Joint{.type = static_cast<Joint::Type>(index - 6),
                                        .to = std::to_string(index - 1),
                                        .break_force = index == 8 ? 60 : 1e5});
        }
    }

    void edit(int step) {
        (void)scene.set_transform(lift_, {{4 + step * 0.002, 0.1 + step * 0.003, 3}});
        (void)scene.set_visible(scene.find("2"), step < 40 || step > 90);
        if (step >= 100) (void)scene.remove<Body>(scene.find("3"));
    }

    std::string play(int from, int to) {
        std::string happened;
        for (int step = from; step < to; ++step) {
            run(Physics::step_seconds);
            for (const PhysicsEvent& event : physics.events())
                happened +=
                    fmt::format("{} {} {} {};", step, static_cast<int>(event.kind), event.other.row, event.impulse);
            edit(step);
            if (step % 25 == 0)
                (void)physics.apply_force(scene.find("4"), (*this)[scene.find("4")].centre, {0, 9, 0}, 0.1);
        }
        return happened;
    }

    std::string save() {
        physics.take_edits(scene, collision);
        return physics::write_snapshot(physics::take_snapshot(physics, scene, collision), scene).dump();
    }

private:
    ObjectId lift_;
};

TEST(Snapshots, ARunThatIsSavedAndResumedAtAnyStepEndsAsAnUnbrokenOne) {
    constexpr int steps = 200;
    for (int pause = 1; pause < steps; pause += 10) {
        Playground unbroken;
        unbroken.play(0, pause);
        Playground saved;
        saved.play(0, pause);
        const JsonField save = JsonField::parse(saved.save(), "bad-save", 1e30);
        Playground resumed;
        resumed.edit(pause - 1);
        ASSERT_TRUE(physics::restore_snapshot(resumed.physics, resumed.scene, resumed.collision,
                                              physics::read_snapshot(save, resumed.scene)));
        ASSERT_EQ(resumed.play(pause, steps), unbroken.play(pause, steps)) << pause;
        for (int index = 0; index < 12; ++index) {
            const ObjectId body = resumed.scene.find(std::to_string(index));
            ASSERT_TRUE(resumed.scene.pose(body) == unbroken.scene.pose(body)) << pause << " " << index;
        }
    }
}

} // namespace
} // namespace fold::test
