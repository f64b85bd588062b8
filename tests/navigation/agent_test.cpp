#include "navigation/snapshot.hpp"
#include "support/rooms.hpp"

#include <foldspace/navigation/agents.hpp>

#include <gtest/gtest.h>
#include <nlohmann/json.hpp>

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

TEST_F(Walkers, ATargetThatNoSearchCanRuleOutSoonCostsFewTilesASecond) {
    scene = {};
    floor({4000, 4000});
    box({0, 1.5, 0}, {0.2, 3, 4004});
    with(add("agent", {2, 0, 0}), Agent{.target = "goal"});
    add("goal", {-2, 0, 0});
    run(5);
    const std::size_t built = agents.navigation().tiles_built();
    run(3.5);
    EXPECT_LT(agents.navigation().tiles_built() - built, 10);

    move("goal", {8, 0, 0});
    run(6);
    EXPECT_NEAR(gap(), 0.5, 0.05);
}

TEST_F(Walkers, OnRandomLevelsItArrivesWhenItsUncutTwinDoes) {
    for (unsigned seed = 0; seed < 10; ++seed) {
        std::array<double, 2> times{};
        for (const bool folded : {false, true}) {
            scene = test::twin(seed, folded, 0).scene;
            const ObjectId walker = with(scene.find("near"), Agent{.target = "far", .speed = 3});
            const auto has_arrived = [&] {
                return scene.space(walker) == place("far").space &&
                       glm::distance(place("near").position, place("far").position) < 0.6;
            };
            while (!has_arrived() && scene.time() < 20) run(frame_seconds);
            times.at(folded ? 1 : 0) = scene.time();
        }
        EXPECT_LT(times[0], 15) << seed;
        EXPECT_NEAR(times[1], times[0], 0.3) << seed;
    }
}

TEST_F(Walkers, ItClimbsStairsAndRampsAndComesDownWithoutFalling) {
    for (const double rise : {0.15, 0.3, 0.0}) {
        scene = {};
        floor({3, 20});
        for (int step = 0; step < 8 && rise > 0; ++step)
            box({0, rise * (step + 0.5), -10 - 0.35 * step}, {3.4, rise, 20});
        const double top = rise > 0 ? 8 * rise : 3;
        box({0, top - 0.1, -8}, {3.4, 0.2, 10});
        if (rise == 0) {
            const ObjectId ramp = with(add("ramp", {}), Primitive{Shape::plane, {3.4, 1, std::sqrt(18)}});
            test::must(scene.set_transform(ramp, {{0, 1.5, -1.5}, rotation_from_degrees({45, 0, 0})}));
        }
        with(add("agent", {1, 0, 4}), Agent{.target = "goal", .speed = 3});
        add("goal", {-1, top, -6});
        run(4.2);
        EXPECT_NEAR(gap(), 0.5, 0.05) << rise;
        move("goal", {1, 0, 4});
        run(4.2);
        EXPECT_NEAR(gap(), 0.5, 0.05) << rise;
    }
}

TEST_F(Walkers, AShutGateStopsItWhateverTheGateDidBefore) {
    for (const bool frame : {false, true}) {
        scene = {};
        room({2, 16});
        with(add("agent", {0, 0, 6}), Agent{.target = "goal"});
        add("goal", {0, 0, -6});
        const ObjectId gate = with(add("gate", {0, 4.5, 0}), Primitive{.size = {2.2, 3, 0.05}});
        if (frame) with(gate, RigidFrame{});
        run(2);
        // It comes down in the agent's face, and then trembles for a while.
        for (int count = 0; count < 300; ++count) {
            move("gate", {0, std::max(4.5 - 0.03 * count, 1.5) + 1e-3 * (count % 2), 0});
            run(frame_seconds);
        }
        run(3);
        EXPECT_GT(place("agent").position.z, 0.15) << frame;
        move("gate", {0, 4.5, 0});
        run(10);
        EXPECT_NEAR(gap(), 0.5, 0.02) << frame;
    }
}

TEST_F(Walkers, TwoPassEachOtherInADoorwayAndACrowdStopsRoundItsTarget) {
    move("agent", {0, 0, -1});
    move("goal", {0, 0, 0});
    add("home", {0, 0, 0});
    with(add("other", {0, 0, 1}, scene.find("far")), Agent{.target = "home", .speed = 2});
    const auto unfolded = [&](const std::string& id) {
        return place(id).position - dvec3(0, 0, place(id).space == SpaceId{} ? 0 : 8);
    };
    for (int frame = 0; frame < 420; ++frame) {
        run(frame_seconds);
        ASSERT_GT(glm::distance(unfolded("agent"), unfolded("other")), 0.5) << frame;
    }
    EXPECT_NEAR(gap(), 0.5, 0.05);
    EXPECT_LT(glm::length(unfolded("other")), 0.55);

    std::vector<std::string> crowd{"agent"};
    for (int index = 0; index < 6; ++index) {
        crowd.push_back("follower" + std::to_string(index));
        with(add(crowd.back(), {0.8 * index - 2, 0, 2}), Agent{.target = "goal", .speed = 2});
    }
    run(15);
    const dvec3 settled = unfolded(crowd.back());
    run(1);
    EXPECT_LT(glm::distance(unfolded(crowd.back()), settled), 0.05);
    for (const std::string& id : crowd) {
        EXPECT_LT(glm::distance(unfolded(id), unfolded("goal")), 4) << id;
        for (const std::string& other : crowd)
            EXPECT_TRUE(id == other || glm::distance(unfolded(id), unfolded(other)) > 0.5);
    }
}

TEST_F(Walkers, ItGoesRoundAHeavyBodyAndThePlayerAndStopsShortOfAPlayerThatItChases) {
    scene = {};
    room({8, 16});
    agent = with(add("agent", {0, 0, 6}), Agent{.target = "goal", .speed = 2});
    add("goal", {0, 0, -6});
    with(box({0, 0.5, 2}, {2, 1, 1}), Body{.mass = 50});
    const ObjectId player = with(add("player", {0, 0, -3}), Player{});
    test::must(scene.set_runtime_pose(player, {scene.pose(player)}));
    const auto walk_clear = [&](int frames) {
        for (int frame = 0; frame < frames; ++frame) {
            run(frame_seconds);
            const dvec3 at = place("agent").position;
            ASSERT_TRUE(std::abs(at.x) > 1.15 || std::abs(at.z - 2) > 0.65) << frame;
            ASSERT_GT(glm::distance(at, place("player").position), 0.59) << frame;
        }
    };
    walk_clear(540);
    EXPECT_NEAR(gap(), 0.5, 0.05);
    with(agent, Agent{.target = "player", .speed = 2, .stop_distance = 0});
    walk_clear(240);
    EXPECT_NEAR(glm::distance(place("agent").position, place("player").position), 0.6, 0.05);
}

TEST_F(Walkers, ItFallsWhenTheFloorGoesAndThroughAnOpeningUnderItsFeet) {
    scene = {};
    const ObjectId bridge = box({0, -0.1, 0}, {9, 0.2, 9});
    box({0, -5.1, 0}, {9, 0.2, 9});
    with(add("agent", {}), Agent{});
    run(0.5);
    EXPECT_EQ(place("agent").position, dvec3(0));
    test::must(scene.set_visible(bridge, false));
    run(0.5);
    EXPECT_NEAR(place("agent").position.y, -9.81 / 8, 0.1);
    run(1);
    EXPECT_NEAR(place("agent").position.y, -5, 1e-6);

    const Portal portal{.link = "trap", .width = 2, .height = 2};
    test::must(scene.set_transform(with(add("trap", {}), portal), {{0, -5, 0}, rotation_from_degrees({-90, 0, 0})}));
    const ObjectId far = space("far");
    floor({9, 9}, far);
    test::must(
        scene.set_transform(with(add("chute", {}, far), portal), {{1, 4, 1}, rotation_from_degrees({90, 0, 0})}));
    run(2);
    EXPECT_EQ(place("agent").space, scene.find_space("far"));
    EXPECT_LT(glm::distance(place("agent").position, dvec3(1, 0, 1)), 1e-6);
}

TEST_F(Walkers, SettingItsPlaceMovesItThereAndNoOtherEditDoes) {
    run(1);
    const Place walked = place("agent");
    test::must(scene.set_visible(agent, false));
    run(0.1);
    test::must(scene.set_visible(agent, true));
    test::must(scene.remove<Agent>(agent));
    run(0.1);
    EXPECT_EQ(place("agent"), walked);
    with(agent, Agent{.target = "goal", .speed = 2});
    run(0.5);
    EXPECT_NEAR(glm::distance(place("agent").position, walked.position), 1, 0.01);
    move("agent", {2, 0, 0});
    run(1);
    EXPECT_LT(glm::distance(place("agent").position, walked.position), 1e-9);
}

TEST_F(Walkers, ResumedWithNoTilesBuiltTheyWalkAsIfTheyHadGoneOn) {
    const auto build = [&] {
        scene = {};
        agents = {};
        floor({300, 300});
        box({0, 1, 0}, {100, 2, 1});
        add("goal", {3, 0, -60});
        for (const int index : {0, 1})
            with(add(std::to_string(index), {index, 0, 60}), Agent{.target = "goal", .speed = 5});
    };
    build();
    run(0.25);
    const double time = scene.time();
    const std::string saved = navigation::write_agents(agents, scene).dump();
    run(5);
    const std::array unbroken{place("0"), place("1")};
    EXPECT_LT(unbroken[0].position.z, 55);
    build();
    scene.set_time(time);
    navigation::read_agents(JsonField::parse(saved, "bad-save", 1e30), scene)(agents, scene);
    run(5);
    EXPECT_EQ((std::array{place("0"), place("1")}), unbroken);
}

} // namespace
} // namespace fold
