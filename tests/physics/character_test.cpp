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
            last = step_character(character, player, input, 1.0 / 60, collision);
            physics.push(last, 1.0 / 60);
        }
    }

    dvec3 feet() const { return in_whole(feet_pose(character, player).place()); }
    dmat4 eye() const {
        const Pose pose = eye_pose(character, player, collision.topology());
        return whole_from(pose.space) * pose.space_from_local;
    }

    Player player;
    Character character;
    CharacterStep last;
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

TEST(Character, CannotClimbASteepBankByJumping) {
    for (const double degrees : {52.0, 55.0, 70.0}) {
        Walker world({.cut = false});
        world.add_floors();
        const Transform bank{.rotation = rotation_from_degrees({degrees, 0, 0}), .scale = dvec3(40)};
        world.add({}, triangles_of(Shape::plane, bank));
        double highest = 0;
        for (int frame = 0; frame < 300; ++frame) {
            world.walk({.move = {0.2, 1}, .run = true, .jump = frame > 20});
            highest = std::max(highest, world.feet().y);
        }
        EXPECT_NEAR(highest, 1.05, 0.1) << degrees;
    }
}

TEST(Character, StandsWalksAndJumpsInADitch) {
    for (const double degrees : {55.0, 60.0, 75.0}) {
        Walker world({.cut = false}, {0, 2, 0.1});
        for (const double side : {-1, 1})
            world.add({.transform = {.rotation = rotation_from_degrees({side * degrees, 0, 0})}},
                      Primitive{Shape::plane, dvec3(40)});
        world.walk({}, 1.5);
        ASSERT_TRUE(world.character.grounded) << degrees;
        const double bottom = world.feet().y;
        world.walk({.move = {1, 0}}, 1);
        EXPECT_THAT(world.feet(), IsNear(dvec3(2.8, bottom, 0), 0.05)) << degrees;
        world.walk({.jump = true});
        world.walk({}, 0.45);
        EXPECT_NEAR(world.feet().y - bottom, 1.03, 0.02) << degrees;
    }
}

TEST(Character, NeitherPopsUpOnABevelNorSinksIntoAGrating) {
    Walker kerb({.cut = false});
    kerb.add_floors();
    kerb.box("kerb", {}, {0, 0.1, -5}, {4, 0.2, 10});
    kerb.add({.transform = {{0, 0.15, 0}, rotation_from_degrees({45, 0, 0})}}, Primitive{.size = {4, 0.0707, 0.0707}});
    Walker grating({.cut = false}, {0, 0, 0});
    for (int bar = -3; bar < 60; ++bar)
        grating.add({.transform = {{0, -0.01, -0.15 * bar}, rotation_from_degrees({0, 0, 90})}},
                    Primitive{bar < 20 ? Shape::box : Shape::cylinder, {0.02, 2, 0.02}});
    for (int frame = 0; frame < 120; ++frame) {
        kerb.walk(forward);
        grating.walk(forward);
        ASSERT_LT(kerb.feet().y, 0.2001);
        ASSERT_NEAR(grating.feet().y, 0, 1e-3) << frame;
    }
    EXPECT_NEAR(kerb.feet().y, 0.2, 1e-6);
    EXPECT_LT(grating.feet().z, -5.5);
}

TEST(Character, EndsInTheSamePlaceAtAnyFrameRate) {
    const auto end_at = [](int rate) {
        Walker world({});
        world.add_floors();
        world.add_walls();
        for (int index = 0; index < 4; ++index)
            world.box("", world.far, {0, 0.1 + 0.2 * index, -22 - 0.3 * index}, {9, 0.2, 40});
        world.box("side", world.far, {1.5, 2, -10}, {1, 4, 18});
        world.collision.update(world.scene);
        for (int frame = 0; frame < 4 * rate; ++frame)
            step_character(world.character, world.player,
                           {.move = {0.2, 1}, .run = frame >= 3 * rate, .jump = frame == 2 * rate}, 1.0 / rate,
                           world.collision);
        return world.feet();
    };
    EXPECT_NEAR(end_at(120).y, 0.8, 1e-6);
    for (const int rate : {7, 10, 25, 30, 60, 144, 165, 500}) EXPECT_EQ(end_at(rate), end_at(120)) << rate;
}

TEST(Character, ItsEyeMovesEvenlyAndItKeepsItsFootingBetweenSteps) {
    Walker world({.cut = false}, dvec3(0));
    world.add_floors();
    world.walk(forward, 2);
    for (int frame = 0; frame < 50; ++frame) {
        const double before = world.eye()[3].z;
        EXPECT_TRUE(step_character(world.character, world.player, forward, 0.002, world.collision).footing) << frame;
        EXPECT_NEAR(before - world.eye()[3].z, world.player.walk_speed * 0.002, 1e-6) << frame;
    }
}

TEST(Character, CrouchesUnderALintelAndRisesOnlyWhereThereIsRoom) {
    Walker world({.cut = false}, {0, 0, 1});
    world.add_floors();
    world.box("lintel", {}, {0, 2.2, -1}, {9, 2, 2});
    world.walk(forward, 1);
    EXPECT_GT(world.feet().z, 0.25);
    world.walk({.move = {0, 1}, .crouch = true}, 1);
    EXPECT_NEAR(world.eye()[3].y, 0.85, 1e-6);
    world.walk({}, 0.5);
    EXPECT_THAT(world.feet(), IsNear(dvec3(0, 0, -1), 0.3));
    EXPECT_LE(height_of(world.character, world.player), 1.201);
    world.walk(forward, 2);
    EXPECT_NEAR(world.eye()[3].y, 1.6, 1e-6);
}

TEST(Character, TipsASeeSawUnlessTheOtherEndIsHeavier) {
    const auto height_against = [](double mass) {
        Walker world({.cut = false}, {0, 0.6, 1.7});
        world.add_floors();
        world.add({.transform = {{0, 0.55, 0}}}, Primitive{.size = {0.6, 0.1, 4}}, Body{.mass = 10, .friction = 1},
                  Joint{.type = Joint::Type::hinge, .axis = {1, 0, 0}});
        world.add_body(Shape::box, dvec3(0.4), {{0, 0.8, -1.7}}, {.mass = mass, .friction = 1});
        world.walk({}, 3);
        return world.feet().y;
    };
    EXPECT_LT(height_against(50), 0.25);
    EXPECT_GT(height_against(90), 0.95);
}

TEST(Character, RidesALiftThatEditsMoveAndAPartThatAnAnimationMoves) {
    Walker edited({.cut = false}, dvec3(0));
    const ObjectId lift = edited.box("lift", {}, {0, -0.1, 0}, {2, 0.2, 2});
    edited.walk({});
    for (int frame = 1; frame <= 120; ++frame) {
        ASSERT_TRUE(edited.scene.set_transform(lift, {{frame / 30.0, frame / 60.0 - 0.1, 0}}));
        edited.walk({});
    }
    EXPECT_THAT(edited.feet(), IsNear(dvec3(4, 2, 0), 1e-6));

    Walker animated({.cut = false}, dvec3(0));
    ModelInstance platform = triangles_of(Shape::plane, {.scale = dvec3(2)});
    auto model = std::make_shared<Model>(*platform.model);
    model->animations.push_back({"go", 4, {{.times = {0, 4}, .values = {0, 0, 0, 8, 0, 0}}}});
    animated.add({}, ModelInstance{.model = model, .animation = "go"});
    animated.walk({}, 3);
    EXPECT_THAT(animated.feet(), IsNear(dvec3(6, 0, 0), 0.2));
}

TEST(Character, IsCrushedAndStaysOnItsOwnSide) {
    for (const double speed : {0.3, 1.0, 5.0}) {
        for (const dvec3& way : {dvec3(0, 0, -1), dvec3(0, 1, 0), dvec3(0, -1, 0)}) {
            Walker world({.cut = false}, dvec3(0));
            world.box("floor", {}, {0, -0.01, 0}, {9, 0.02, 9});
            world.box("wall", {}, {0, 1, -1}, {9, 9, 0.02});
            world.box("roof", {}, {0, 3, 0}, {9, 0.02, 9});
            const dvec3 start = way.y > 0 ? dvec3(0, -0.1, 0) : dvec3(0, 1, 0) - 1.5 * way;
            const ObjectId press = world.box("press", {}, start, dvec3(8) - 7.8 * glm::abs(way));
            ASSERT_TRUE(world.scene.set(press, Motion{.velocity = way * speed}));
            bool crushed = false;
            while (world.scene.time() < 4 / speed) {
                world.walk({});
                crushed = crushed || world.last.crushed_by == press;
                ASSERT_GT(world.feet().z, -0.75) << speed << " " << way.y;
                ASSERT_THAT(world.feet().y, testing::AllOf(testing::Gt(-0.05), testing::Lt(1.3)))
                    << speed << " " << way.y;
            }
            EXPECT_TRUE(crushed) << speed << " " << way.y;
        }
    }
}

TEST(Character, StopsUnderACeilingThatSlopesDown) {
    Walker world({.cut = false});
    world.add_floors();
    world.add({.transform = {{0, 1.75, 0}, rotation_from_degrees({-3, 0, 0})}}, Primitive{Shape::plane, dvec3(40)});
    world.walk(forward, 4);
    EXPECT_THAT(world.feet(), IsNear(dvec3(0), 0.4));
}

TEST(Character, WalksOnTheWallThatAFieldTurnsItTo) {
    Walker world({.cut = false}, dvec3(0));
    world.add_floors();
    world.box("wall", {}, {3.5, 0, 0}, {1, 40, 40});
    world.add({}, GravityField{dvec3(30), {9.81, 0, 0}});
    world.walk({}, 3);
    EXPECT_TRUE(world.character.grounded);
    EXPECT_THAT(world.character.up, IsNear(dvec3(-1, 0, 0), 1e-3));
    EXPECT_NEAR(world.feet().x, 3, 1e-3);
}

TEST(Carrying, HasAForceLimitAndTurnsTheThingWithTheView) {
    const auto carried = [](double mass) {
        Simulation world({});
        world.add_floors();
        const ObjectId box = world.add_body(Shape::box, dvec3(0.4), {{0, 0.2, 0.3}}, {.mass = mass});
        world.run(0);
        for (int frame = 0; frame < 180; ++frame) {
            const dquat view = rotation_from_degrees({0, std::min(frame, 30), 0});
            const Grip grip{.eye = {to_matrix({{0.5, 1.5, 1}, view})}, .distance = 2, .rotation = dquat(1, 0, 0, 0)};
            if (!world.physics.carry(box, grip, 1 / 60.0)) break;
            world.run(1 / 60.0);
        }
        return world.whole_from(world[box].centre.space) * world[box].pose.space_from_local;
    };
    for (const double mass : {1.0, 80.0}) {
        EXPECT_THAT(dvec3(carried(mass)[3]), IsNear(dvec3(-0.5, 1.5, 1 - std::sqrt(3)), 0.01)) << mass;
        EXPECT_THAT(dvec3(carried(mass)[2]), IsNear(dvec3(0.5, 0, std::sqrt(0.75)), 0.01)) << mass;
    }
    EXPECT_LT(carried(200)[3].y, 0.3);
}

TEST(Carrying, CannotLiftTheCarrier) {
    Walker world({.cut = false}, {0, 0.3, 0});
    world.add_floors();
    const ObjectId held = world.add_body(Shape::box, {2, 0.2, 2}, {{0, 0.1, 0}}, {.mass = 5});
    const ObjectId board = world.add_body(Shape::box, {1, 0.1, 1}, {{0, 0.25, 0}});
    world.walk({}, 0.1);
    for (int frame = 0; frame < 120; ++frame) {
        Grip grip{.eye = {to_matrix({world.feet() + dvec3(0, 1.6, 0), rotation_from_degrees({-90, 0, 0})})},
                  .distance = 1.2,
                  .ground = board,
                  .feet = {world.feet()}};
        (void)world.physics.carry(held, grip, 1 / 60.0);
        grip.ground = held;
        ASSERT_FALSE(world.physics.carry(held, grip, 1 / 60.0));
        world.walk({});
        ASSERT_LT(world.feet().y, 0.32);
    }
}

} // namespace
} // namespace fold::test
