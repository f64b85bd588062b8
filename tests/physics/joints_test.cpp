#include "simulation.hpp"
#include "support/random.hpp"

#include <numbers>

namespace fold::test {
namespace {

using JointType = Joint::Type;

ObjectId add_tied(Simulation& world, const std::string& id, const dvec3& position, const Joint& joint,
                  const Body& body = {}, const dvec3& size = dvec3(0.2)) {
    return world.add({.id = id, .parent = position.z < 0 ? world.far : ObjectId{}, .transform = {position}},
                     Primitive{Shape::box, size}, body, joint);
}

int count_breaks(const Simulation& world) {
    return static_cast<int>(
        std::ranges::count(world.physics.events(), PhysicsEvent::Kind::joint_broke, &PhysicsEvent::kind));
}

TEST(Joints, APendulumKeepsItsLengthItsPeriodAndItsHeight) {
    for (const JointType type : {JointType::rope, JointType::ball, JointType::hinge}) {
        Simulation world({.cut = false});
        world.add({.id = "hook"});
        const dvec3 start = 2.0 * dvec3(std::sin(0.2), -std::cos(0.2), 0);
        const Joint joint{
            .type = type, .to = "hook", .anchor = type == JointType::rope ? dvec3(0) : -start, .axis = {0, 0, 1}};
        const ObjectId bob = add_tied(world, "bob", start, joint, {}, dvec3(0.05));
        const double period = 2 * std::numbers::pi * std::sqrt(2 / 9.81) * (1 + 0.2 * 0.2 / 16);
        world.run(3.25 * period);
        EXPECT_THAT(world.scene.pose(bob).place().position, IsNear(dvec3(0, -2, 0), 0.005));
        world.run(0.75 * period);
        EXPECT_THAT(world.position(bob), IsNear(start, 0.005));
    }
}

TEST(Joints, RandomChainsThroughAnOpeningEqualTheirUncutTwins) {
    std::uint32_t crossings = 0;
    for (unsigned seed = 0; seed < 24; ++seed) {
        std::array<std::vector<dvec3>, 2> ends;
        for (const bool cut : {false, true}) {
            Random random(seed);
            Simulation world(
                {.cut = cut, .far = random.pose(500), .portal = {.link = "door", .width = 30, .height = 30}});
            std::vector<ObjectId> links;
            for (int index = 0; index < 6; ++index) {
                Joint joint{.type = static_cast<JointType>(seed < 6 ? seed : random.below(6)),
                            .to = index == 0 ? "" : std::to_string(index - 1),
                            .anchor = {0, 0, 0.2},
                            .axis = random.point(1),
                            .limits = dvec2(-1, 1) * (seed % 2 == 0 ? 0.5 : 60)};
                if (index == 0) joint = {.type = JointType::ball, .anchor = {0, 0, 0.2}};
                const Body body{.mass = random.between(1, 5), .velocity = random.point(1)};
                links.push_back(add_tied(world, std::to_string(index), {0, 0, 0.7 - 0.4 * index}, joint, body));
            }
            world.run(1);
            for (const ObjectId link : links) {
                ends.at(cut ? 1 : 0).push_back(world.position(link));
                crossings += world[link].crossings;
            }
        }
        for (std::size_t index = 0; index < 6; ++index)
            EXPECT_THAT(ends[1][index], IsNear(ends[0][index], 2e-3)) << seed;
    }
    EXPECT_GT(crossings, 60U);
}

TEST(Joints, AChainHoldsAWeightAHundredTimesItsLinks) {
    for (const JointType type : {JointType::rope, JointType::ball}) {
        Simulation world({.cut = false});
        world.add({.id = "-1", .transform = {{0, 0.4, 0}}});
        ObjectId last;
        for (int index = 0; index < 10; ++index)
            last = add_tied(world, std::to_string(index), {0, -0.4 * index, 0},
                            {.type = type, .to = std::to_string(index - 1), .anchor = {0, 0.2, 0}},
                            {.mass = index == 9 ? 100.0 : 1.0});
        world.run(3);
        EXPECT_THAT(world.position(last), IsNear(dvec3(0, -3.6, 0), 0.01));
        EXPECT_TRUE(world[last].asleep);
        EXPECT_NEAR(world.physics.joint(last).value().force, 981, 10);
    }
}

TEST(Joints, AMotorTurnsAtItsSpeedUpToItsForceAndStopsAtALimit) {
    Simulation world({.cut = false});
    Joint hinge{
        .type = JointType::hinge, .anchor = {-0.5, 0, 0}, .limits = dvec2(-30, 400), .motor = JointMotor{90, 500}};
    const ObjectId leaf = add_tied(world, "leaf", {0.5, 0, 0}, hinge, {.mass = 20}, {1, 2, 0.05});
    const auto lift = [&](double x, double force) {
        return add_tied(world, "", {x, 0, 0},
                        {.type = JointType::slider, .limits = dvec2(-1, 3), .motor = JointMotor{1, force}},
                        {.mass = 10});
    };
    const ObjectId strong = lift(5, 1000);
    const ObjectId weak = lift(7, 50);
    world.run(1);
    EXPECT_THAT(world.position(leaf), IsNear(dvec3(0, 0, -0.5), 0.01));
    EXPECT_NEAR(world.position(strong).y, 1, 0.01);
    world.run(5);
    EXPECT_NEAR(world.physics.joint(leaf).value().position, 400, 0.1);
    EXPECT_THAT(world.position(strong), IsNear(dvec3(5, 3, 0), 1e-3));
    EXPECT_THAT(world.position(weak), IsNear(dvec3(7, -1, 0), 1e-3));

    hinge.motor = JointMotor{-360, 500};
    ASSERT_TRUE(world.scene.set(leaf, hinge));
    world.run(2);
    EXPECT_NEAR(world.physics.joint(leaf).value().position, -30, 0.1);
}

TEST(Joints, ASpringSwingsAsHookeSaysAndARopeDoesNotBounce) {
    Simulation world({.cut = false});
    world.add({.id = "hook", .transform = {{0, 1, 0}}});
    const ObjectId swinging =
        add_tied(world, "", dvec3(0), {.type = JointType::spring, .to = "hook", .stiffness = 100, .damping = 0});
    const ObjectId stiff =
        add_tied(world, "", {3, 0, 0}, {.type = JointType::spring, .to_anchor = {0, 1, 0}, .stiffness = 1e9});
    const ObjectId dropped = add_tied(world, "", {6, 0, 0}, {.type = JointType::rope, .length = 2});
    world.run(4.5 * 2 * std::numbers::pi / 10);
    EXPECT_NEAR(world.position(swinging).y, -2 * 9.81 / 100, 1e-3);
    EXPECT_THAT(world.position(stiff), IsNear(dvec3(3, 0, 0), 1e-4));
    EXPECT_THAT(world.position(dropped), IsNear(dvec3(6, -2, 0), 1e-4));
    EXPECT_TRUE(world[dropped].asleep);
}

TEST(Joints, AJointBreaksPastItsForceOnceAndCanBeMended) {
    Simulation world({.cut = false});
    const Joint joint{.type = JointType::ball, .anchor = {0, 0.5, 0}, .break_force = 50};
    const ObjectId light = add_tied(world, "light", dvec3(0), joint, {.mass = 5});
    const ObjectId heavy = add_tied(world, "heavy", {2, 0, 0}, joint, {.mass = 5.2});
    world.run(1);
    EXPECT_EQ(count_breaks(world), 1);
    EXPECT_FALSE(world.physics.joint(light).value().broken);
    EXPECT_LT(world.position(heavy).y, -4);
    ASSERT_TRUE(world.physics.break_joint(light));
    world.run(0.1);
    EXPECT_EQ(count_breaks(world), 1);
    ASSERT_TRUE(world.physics.mend_joint(light));
    ASSERT_TRUE(world.physics.set_velocity(light, dvec3(0), dvec3(0)));
    world.run(1);
    EXPECT_NEAR(world.position(light).y, -0.05, 0.01);
    EXPECT_EQ(world.physics.break_joint({}).error().code, "not-a-joint");
}

TEST(Joints, ARopeBendsAtARimAndIsCutWhenTheOpeningCloses) {
    Simulation world({});
    world.add({.id = "hook", .transform = {{0, 0.5, 2}}});
    const ObjectId weight =
        add_tied(world, "weight", {0, -1, -0.5}, {.type = JointType::rope, .to = "hook"}, {.damping = 3});
    world.run(6);
    // It hangs from the sill, which is at y = 0.
    EXPECT_THAT(world.position(weight), IsNear(dvec3(0, -std::sqrt(1.25), 0), 0.02));
    EXPECT_EQ(world.physics.joint(weight).value().portals, std::vector{world.exit});
    ASSERT_TRUE(world.scene.set_visible(world.entry, false));
    world.run(1);
    EXPECT_EQ(count_breaks(world), 1);
    EXPECT_LT(world.position(weight).y, -3);
}

TEST(Joints, ARouteGrowsAndShrinksWithEveryCrossingOfALoop) {
    Simulation world({.cut = false});
    const Portal portal{.link = "shaft", .width = 2, .height = 2};
    world.add({.transform = {dvec3(0), rotation_from_degrees({-90, 0, 0})}}, portal);
    world.add({.transform = {{0, 3, 0}, rotation_from_degrees({90, 0, 0})}}, portal);
    Joint rope{.type = JointType::rope, .length = 10};
    const ObjectId weight = add_tied(world, "weight", {0, 2, 0}, rope);
    world.run(3);
    EXPECT_THAT(world.position(weight), IsNear(dvec3(0, 1, 0), 1e-3));
    EXPECT_EQ(world.physics.joint(weight).value().portals.size(), 3U);
    rope.length = 0.5;
    ASSERT_TRUE(world.scene.set(weight, rope));
    world.run(3);
    EXPECT_THAT(world.position(weight), IsNear(dvec3(0, 1.5, 0), 1e-3));
    EXPECT_TRUE(world.physics.joint(weight).value().portals.empty());
}

TEST(Joints, TheOtherEndMayMoveAndSoMayAnOpeningOnTheRoute) {
    Simulation world({.gravity = weightless});
    const ObjectId train = world.add({.transform = {{20, 0, 5}}}, Motion{{3, 0, 0}, {0, 40, 0}});
    const ObjectId sign = world.add({.parent = train, .transform = {{2, 0, 0}}}, Primitive{}, Body{}, Joint{});
    // The far space slides past the exit, and the weld through the opening takes the body with it.
    world.add({.id = "post", .transform = {{0, 1.5, 1}}});
    ASSERT_TRUE(world.scene.set(world.exit, Motion{.velocity = {1, 0, 0}}));
    const ObjectId welded = add_tied(world, "", {0, 1.5, -1}, {.to = "post"});
    world.run(2);
    EXPECT_THAT(world.position(sign),
                IsNear(transform_point(world.scene.pose(train).space_from_local, {2, 0, 0}), 1e-3));
    EXPECT_THAT(world.position(welded), IsNear(dvec3(2, 1.5, -1), 1e-3));
}

TEST(Joints, ABodyMayHangByJointsOnItsChildren) {
    Simulation world({.cut = false});
    const ObjectId seat = world.add_body(Shape::box, {1, 0.1, 0.3}, {});
    for (const double x : {-0.5, 0.5})
        world.add({.parent = seat, .transform = {{x, 0, 0}}}, Joint{.type = JointType::rope, .to_anchor = {0, 2, 0}});
    world.run(2);
    EXPECT_THAT(world.position(seat), IsNear(dvec3(0), 1e-3));
}

TEST(Joints, OneThatHoldsNothingSaysWhy) {
    Simulation world({});
    ASSERT_TRUE(world.scene.destroy(world.entry));
    world.add({.id = "bodiless"}, Joint{});
    add_tied(world, "lost", {3, 0, 1}, {.to = "nobody"});
    add_tied(world, "itself", {6, 0, 1}, {.to = "itself"});
    add_tied(world, "cut-off", {9, 0, 1}, {.to = "exit"});
    world.run(0.1);
    const std::vector<Error> warnings = world.physics.take_warnings();
    EXPECT_EQ(std::ranges::count(warnings, "joint-loose", &Error::code), 4);
}

} // namespace
} // namespace fold::test
