#include "support/rooms.hpp"

#include <foldspace/navigation/agents.hpp>

#include <gtest/gtest.h>

namespace fold {
namespace {

constexpr double frame_seconds = 1.0 / 60;

class Walkers : public testing::Test, protected test::Rooms {
protected:
    Walkers() {
        scene = test::two_rooms().scene;
        agent = with(add("agent", {2, 0, 0}), Agent{.target = "goal", .speed = 2});
        box({0, 0.8, 0}, {0.5, 1.6, 0.5}, agent);
        add("goal", {2, 0, 0}, scene.find("far"));
    }

    void run(double seconds) {
        for (double done = frame_seconds / 2; done < seconds; done += frame_seconds) {
            scene.set_time(scene.time() + frame_seconds);
            world.update(scene);
            agents.step(scene, world, frame_seconds);
        }
    }

    double gap() const {
        return place("agent").space == place("goal").space
                   ? glm::distance(place("agent").position, place("goal").position)
                   : infinity;
    }

    ObjectId agent;
    CollisionWorld world;
    Agents agents;
};

TEST_F(Walkers, AnAgentCrossesADoorAtAnEvenPaceAndStopsShortOfItsTarget) {
    std::vector<std::string> straddled;
    RuntimePose last{scene.pose(agent)};
    for (int frame = 0; frame < 360; ++frame) {
        run(frame_seconds);
        const RuntimePose now = *scene.runtime_pose(agent);
        const dmat4 now_from_last = now.crossings == last.crossings ? dmat4(1) : now.last_transition;
        ASSERT_LE(glm::distance(transform_point(now_from_last, last.pose.place().position), now.pose.place().position),
                  2 * frame_seconds + 1e-9);
        if (now.straddles && now.straddles != last.straddles) straddled.push_back(scene.id(now.straddles));
        last = now;
    }
    EXPECT_EQ(last.crossings, 1);
    EXPECT_EQ(straddled, (std::vector<std::string>{"a", "b"}));
    EXPECT_NEAR(gap(), 0.5, 0.02);
    EXPECT_EQ(agents.navigation().tiles_built(), 2);
    EXPECT_EQ(scene.transform(agent).position, dvec3(2, 0, 0));
}

TEST_F(Walkers, AnAgentTakesAnotherDoorWhenItsOwnIsShut) {
    door("c", {3, 2}, -90, {.link = "side", .width = 1.6, .height = 2.2});
    door("d", {-3, -3}, 90, {.link = "side", .width = 1.6, .height = 2.2}, scene.find("far"));
    move("agent", {0, 0, -1});
    run(0.5);
    ASSERT_LT(place("agent").position.z, -1.9);
    with(scene.find("b"), Portal{.link = "door", .enabled = false});
    const double before = place("agent").position.z;
    run(2 * frame_seconds);
    EXPECT_GT(place("agent").position.z, before);
    run(6);
    EXPECT_NEAR(gap(), 0.5, 0.02);
}

TEST_F(Walkers, AnAgentFollowsATargetBackThroughTheDoor) {
    run(5);
    test::must(scene.set_runtime_pose(scene.find("goal"), {.pose = {to_matrix({.position = {-2, 0, 2}})}}));
    run(6);
    EXPECT_NEAR(gap(), 0.5, 0.02);
    EXPECT_EQ(scene.runtime_pose(agent)->crossings, 2);
}

TEST_F(Walkers, AnAgentBoardsAMovingFrameAndRidesIt) {
    const ObjectId train = with(with(add("train", {50, 0, 0}), RigidFrame{}), Motion{{9, 0, 0}, {0, 15, 0}});
    room({6, 8}, train);
    test::must(scene.set_parent(scene.find("b"), train));
    test::must(scene.set_parent(scene.find("goal"), train));
    run(8);
    EXPECT_NEAR(gap(), 0.5, 0.02);
}

TEST_F(Walkers, WithNoWayOrNoTargetAnAgentStands) {
    test::must(scene.destroy(scene.find("b")));
    run(0.5);
    test::must(scene.destroy(scene.find("goal")));
    run(0.5);
    EXPECT_EQ(place("agent"), (Place{{2, 0, 0}}));
}

TEST_F(Walkers, ATargetThatNoSearchCanRuleOutSoonCostsOneTileASecond) {
    scene = {};
    floor({4000, 4000});
    box({0, 1.5, 0}, {0.2, 3, 4004});
    with(add("agent", {2, 0, 0}), Agent{.target = "goal"});
    add("goal", {-2, 0, 0});
    run(5);
    const std::size_t built = agents.navigation().tiles_built();
    run(3.5);
    EXPECT_NEAR(static_cast<double>(agents.navigation().tiles_built() - built), 3, 1);

    move("goal", {8, 0, 0});
    run(6);
    EXPECT_NEAR(gap(), 0.5, 0.05);
}

} // namespace
} // namespace fold
