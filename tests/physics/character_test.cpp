#include "simulation.hpp"
#include "support/random.hpp"

#include <foldspace/physics/character.hpp>

#include <cmath>

namespace fold::test {
namespace {

const CharacterInput forward{.move = {0, 1}};

class Walker : public Simulation {
public:
    explicit Walker(const Def& def, const dvec3& start = {0, 0, 3})
        : Simulation(def), character(make_character(player, {to_matrix({start})})) {}

    void walk(const CharacterInput& input, double seconds = 1.0 / 60) {
        for (long frame = std::lround(seconds * 60); frame > 0; --frame) {
            run(1.0 / 60);
            collision.update(scene);
            step_character(character, player, input, 1.0 / 60, collision);
        }
    }

    dvec3 feet() const { return in_whole(feet_pose(character, player).place()); }
    dmat4 eye() const {
        const Pose pose = eye_pose(character, player, collision.topology());
        return whole_from(pose.space) * pose.space_from_local;
    }

    Player player;
    Character character;
};

TEST(Character, WalksRunsJumpsAndStopsAtAWall) {
    Walker world({.cut = false}, {0, 0, 12});
    world.add_floors();
    world.box("wall", {}, {0, 0, -0.25}, {40, 40, 0.5});
    world.walk(forward, 1);
    EXPECT_NEAR(world.character.velocity.z, -3, 0.01);
    world.walk({.move = {0, 1}, .run = true}, 1);
    EXPECT_NEAR(world.character.velocity.z, -6, 0.01);
    world.walk(forward, 2);
    EXPECT_THAT(world.feet(), IsNear(dvec3(0, 0, 0.3), 1e-3));
    world.walk({.jump = true});
    world.walk({}, 0.45);
    EXPECT_NEAR(world.feet().y, 4.5 * 4.5 / (2 * 9.81), 0.06);
    world.walk({}, 1);
    EXPECT_TRUE(world.character.grounded);
    world.walk({.move = {0, 1}, .fly = true}, 1);
    EXPECT_LT(world.feet().z, -3);
}

TEST(Character, ClimbsStepsAndSlopesOnlyUpToItsLimits) {
    const auto climbed = [](double step, double degrees) {
        Walker world({.cut = false});
        world.add_floors();
        for (int index = 0; index < 20 && step > 0; ++index)
            world.box("", {}, {0, step * (index + 0.5), -10 - 0.3 * index}, {4, step, 20});
        if (degrees > 0)
            world.add({.transform = {.rotation = rotation_from_degrees({degrees, 0, 0})}},
                      Primitive{Shape::plane, dvec3(40)});
        world.walk(forward, 2.5);
        return world.feet().y;
    };
    EXPECT_GT(climbed(0.2, 0), 2.5);
    EXPECT_GT(climbed(0.33, 0), 2.5);
    EXPECT_LT(climbed(0.45, 0), 0.01);
    EXPECT_GT(climbed(0, 45), 3);
    EXPECT_LT(climbed(0, 60), 0.4);
}

TEST(Character, RidesATurningPlatformAndLandsOnItAfterAJump) {
    Walker turning({.cut = false});
    turning.add({}, Primitive{Shape::cylinder, {10, 1e-3, 10}}, Motion{{5, 1, 0}, {0, 45, 0}});
    turning.character.grounded = true;
    turning.character.ground = turning.scene.at_row(0);
    turning.character.carried = {5 + 3 * glm::radians(45.0), 1, 0};
    turning.walk({}, 2);
    EXPECT_THAT(turning.feet(), IsNear(dvec3(13, 2, 0), 0.02));
    EXPECT_THAT(dvec3(turning.eye()[2]), IsNear(dvec3(1, 0, 0), 1e-3));

    Walker train({.cut = false});
    train.add({}, Primitive{Shape::plane, dvec3(20)}, Motion{{10, 0, 0}});
    train.walk({}, 1);
    const double aboard = train.feet().x - 10;
    train.walk({.jump = true});
    train.walk({}, 119 / 60.0);
    EXPECT_THAT(train.feet(), IsNear(dvec3(30 + aboard, 0, 3), 0.01));
}

TEST(Character, CrossesAnyDoorAsItsTwinWalksTheUncutFloor) {
    for (unsigned seed = 0; seed < 12; ++seed) {
        Random random(seed);
        Transform far = random.pose(100);
        if (seed % 2 == 1) far.scale = dvec3(random.between(0.2, 4));
        Walker cut({.far = far, .portal = {.link = "door", .width = 4, .height = 3, .resize = true}}, {0, 0, 1});
        Walker whole({.cut = false}, {0, 0, 1});
        cut.add_walls();
        for (Walker* world : {&cut, &whole}) world->add_floors();
        for (int frame = 0; frame < 120; ++frame) {
            const CharacterInput input{.move = {random.between(-1, 1), frame < 50 ? 0.8 : -0.8},
                                       .look_degrees = dvec2(random.point(1)),
                                       .run = seed % 3 == 0};
            for (Walker* world : {&cut, &whole}) world->walk(input);
            for (int column = 0; column < 4; ++column)
                ASSERT_THAT(dvec3(cut.eye()[column]), IsNear(dvec3(whole.eye()[column]), 1e-6)) << seed << " " << frame;
        }
        EXPECT_EQ(cut.character.crossings, 2U);
    }
}

TEST(Character, DoesNotFitADoorThatIsTooNarrowOrTooLow) {
    for (const dvec2& size : {dvec2(0.5, 3), dvec2(2, 1.5)}) {
        Walker world({.portal = {.link = "door", .width = size.x, .height = size.y}, .centre = {0, size.y / 2, 0}});
        world.add_floors();
        world.add_walls();
        world.walk({.move = {0, 1}, .run = true}, 2);
        EXPECT_EQ(world.character.crossings, 0U);
        EXPECT_TRUE(world.character.grounded);
    }
}

TEST(Character, LeavesAFloorWithoutAJoltAndEasesUpright) {
    Walker world({.cut = false});
    world.add_floors();
    world.box("wall", {}, {0, 0, -0.25}, {40, 40, 0.5});
    const Portal portal{.link = "door", .width = 1.4, .height = 2.2};
    world.add({.transform = {{0, 1.1, 0}}}, portal);
    world.add({.transform = {{10, 0, 10}, rotation_from_degrees({-90, 30, 0})}}, portal);
    world.walk({});
    for (int frame = 0; frame < 240; ++frame) {
        Route route;
        const Pose before = eye_pose(world.character, world.player, world.collision.topology(), &route);
        dmat4 expected = inverse_affine(route.end_from_start) * before.space_from_local;
        const CharacterInput input = frame < 130 ? forward : CharacterInput{};
        expected =
            step_character(world.character, world.player, input, 1 / 60.0, world.collision).route.end_from_start *
            expected;
        const Pose after = eye_pose(world.character, world.player, world.collision.topology(), &route);
        expected = route.end_from_start * expected;
        ASSERT_THAT(after.place().position, IsNear(dvec3(expected[3]), 0.2)) << frame;
        ASSERT_THAT(dvec3(after.space_from_local[1]), IsNear(dvec3(expected[1]), 0.26)) << frame;
    }
    EXPECT_EQ(world.character.crossings, 1U);
    EXPECT_TRUE(world.character.grounded);
    EXPECT_THAT(world.character.up, IsNear(dvec3(0, 1, 0), 1e-3));
    EXPECT_NEAR(world.eye()[0].y, 0, 1e-3);
}

TEST(Character, FallsThroughAFloorForEverAtABoundedSpeed) {
    Walker world({.cut = false}, {0, 0.5, 0});
    world.add_floors();
    world.box("ceiling", {}, {0, 4.5, 0}, {9, 1, 9});
    const Portal portal{.link = "shaft", .width = 2, .height = 2};
    world.add({.transform = {dvec3(0), rotation_from_degrees({-90, 0, 0})}}, portal);
    world.add({.transform = {{0, 4, 0}, rotation_from_degrees({90, 0, 0})}}, portal);
    world.walk({.move = {std::nan(""), 0}, .look_degrees = {infinity, 0}}, 8);
    EXPECT_NEAR(world.character.velocity.y, -60, 1e-6);
    EXPECT_GT(world.character.crossings, 70U);
}

} // namespace
} // namespace fold::test
