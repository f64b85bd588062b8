#include "helpers.hpp"

#include "support/random.hpp"
#include <gmock/gmock.h>

namespace fold::test {
namespace {

struct Vehicle {
    int wheels = 4;
};

TEST(Scene, AStaleIdIsAnErrorEvenOnceItsRowIsUsedAgain) {
    Scene scene;
    const ObjectId old = add_with(scene, "old", Light{});
    ASSERT_TRUE(scene.destroy(old));
    const ObjectId fresh = add(scene, "fresh");
    ASSERT_EQ(fresh.row, old.row);

    EXPECT_FALSE(scene.contains(old));
    EXPECT_EQ(code_of(scene.set_transform(old, {})), "stale-id");
    EXPECT_EQ(code_of(scene.set(old, Light{})), "stale-id");
    EXPECT_EQ(code_of(scene.create({.parent = old})), "stale-id");
    EXPECT_THROW(scene.pose(old), std::out_of_range);
    EXPECT_EQ(scene.get<Light>(fresh), nullptr);
    EXPECT_FALSE(scene.find("old"));
}

TEST(Scene, BadValuesAreRefusedAndChangeNothing) {
    Scene scene;
    const ObjectId object = add(scene, "a");
    EXPECT_EQ(code_of(scene.create({.id = "a"})), "duplicate-id");
    EXPECT_EQ(code_of(scene.set_transform(object, {.position = {0, NAN, 0}})), "bad-value");
    EXPECT_EQ(code_of(scene.set_transform(object, {.rotation = {0, 0, 0, 0}})), "bad-value");
    EXPECT_EQ(code_of(scene.set_transform(object, {.scale = {1, 0, 1}})), "bad-value");
    EXPECT_EQ(code_of(scene.set(object, Portal{.width = 0})), "bad-value");
    EXPECT_EQ(code_of(scene.set(object, Motion{.velocity = {infinity, 0, 0}})), "bad-value");
    EXPECT_EQ(code_of(scene.set(object, Camera{.fov_degrees = 180})), "bad-value");
    EXPECT_EQ(code_of(scene.set_root_environment({.gravity = dvec3(NAN)})), "bad-value");
    EXPECT_EQ(code_of(scene.set_material("m", {.roughness = NAN})), "bad-value");
    EXPECT_EQ(code_of(scene.set_parent(object, add(scene, "child", object))), "parent-cycle");
    EXPECT_THROW(scene.set_time(NAN), std::invalid_argument);
    EXPECT_EQ(scene.transform(object), Transform{});
    EXPECT_TRUE(scene.with<Portal>().empty());
}

TEST(Scene, PosesComposeWithShearAndRestartAtASpace) {
    Random random(1);
    Scene scene;
    ObjectId last = add_with(scene, "cellar", Space{}, add(scene, "outside", {}, random.pose(9)), random.pose(9));
    dmat4 expected(1);
    for (int link = 0; link < 12; ++link) {
        const Transform transform{random.point(2), random.rotation(), {1.2, -0.9, 1}};
        last = add(scene, "", last, transform);
        expected *= to_matrix(transform);
    }
    EXPECT_LT(difference(scene.pose(last).space_from_local, expected), 1e-12);
    EXPECT_EQ(scene.space_name(scene.space(last)), "cellar");
    EXPECT_EQ(scene.space(scene.find("cellar")), SpaceId{});
}

TEST(Scene, MotionIsInTheParentsAxes) {
    Scene scene;
    const ObjectId parent = add(scene, "parent", {}, {.rotation = rotation_from_degrees({0, 90, 0})});
    const ObjectId mover = add_with(scene, "mover", Motion{{1, 0, 0}, {0, 0, 45}}, parent,
                                    {.rotation = rotation_from_degrees({90, 0, 0})});
    scene.set_time(2);
    const dmat4 pose = scene.pose(mover).space_from_local;
    EXPECT_LT(glm::distance(dvec3(pose[3]), {0, 0, -2}), 1e-12);
    EXPECT_LT(glm::distance(dvec3(pose[0]), {0, 1, 0}), 1e-12);
}

TEST(Scene, ChainsReachTheStatedDepthAndNoFurther) {
    Scene scene;
    ObjectId last;
    for (std::size_t depth = 0; depth <= max_ancestors; ++depth) last = add(scene, "", last, {.position = {1, 0, 0}});
    EXPECT_EQ(scene.pose(last).place().position.x, max_ancestors + 1);
    EXPECT_EQ(code_of(scene.create({.parent = last})), "too-deep");
    const ObjectId first = scene.children().front();
    EXPECT_EQ(code_of(scene.set_parent(first, add(scene, "above"))), "too-deep");
    EXPECT_TRUE(scene.destroy(first));
    EXPECT_EQ(scene.size(), 1);
}

TEST(Changes, WorkFollowsChange) {
    Scene scene;
    const ObjectId folder = add(scene, "folder");
    const ObjectId mover = add_with(scene, "mover", Motion{{1, 0, 0}});
    for (int child = 0; child < 1000; ++child) add(scene, "", child % 2 == 0 ? folder : mover);
    ChangeFeed feed = scene.subscribe();
    EXPECT_EQ(feed.take().rows.size(), 1002);
    EXPECT_TRUE(feed.take().empty());

    const ObjectId child = scene.children(folder).front();
    const std::uint64_t before = scene.pose_version(child);
    scene.set_time(1);
    Changes changes = feed.take();
    ASSERT_EQ(changes.rows.size(), 1);
    EXPECT_EQ(changes.rows[0].row, mover.row);
    EXPECT_EQ(scene.pose_version(child), before);

    for (const double x : {1, 2}) ASSERT_TRUE(scene.set_transform(folder, {.position = {x, 0, 0}}));
    changes = feed.take();
    ASSERT_EQ(changes.rows.size(), 1);
    EXPECT_EQ(changes.rows[0].kinds, RowChange::moved);
    EXPECT_NE(scene.pose_version(child), before);

    ASSERT_TRUE(scene.set_visible(folder, false));
    EXPECT_EQ(feed.take().rows.size(), 501);
    EXPECT_FALSE(scene.in_world(child));
    scene = Scene();
    EXPECT_TRUE(feed.take().empty());
}

TEST(Frames, EveryKindOfOwnerTakesItsSlotFromOneTableAndFreesIt) {
    Scene scene;
    const ObjectId cart = add_with(scene, "cart", Vehicle{}, {}, {.position = {5, 0, 0}});
    const ObjectId wheel = add(scene, "wheel", cart);
    EXPECT_EQ(scene.frame(wheel), 0);
    scene.register_frame_component<Vehicle>();
    const std::vector<ObjectId> owners{cart, add_with(scene, "rigid", RigidFrame{}), add_with(scene, "space", Space{}),
                                       add_with(scene, "level", LevelInstance{})};
    for (const ObjectId owner : owners) EXPECT_EQ(scene.frame_owner(scene.own_frame(owner).value()), owner);
    EXPECT_EQ(scene.frame_count(), 5);
    EXPECT_EQ(scene.frame_pose(scene.frame(wheel)).place().position.x, 5);

    const FrameSlot freed = *scene.own_frame(owners[2]);
    ASSERT_TRUE(scene.destroy(owners[2]));
    EXPECT_EQ(scene.spaces().size(), 1);
    EXPECT_EQ(scene.own_frame(add_with(scene, "next", RigidFrame{})), freed);
    ASSERT_TRUE(scene.remove<Vehicle>(cart));
    EXPECT_EQ(scene.frame(wheel), 0);
}

TEST(RuntimePoses, TakeTheSubtreeToAnotherSpaceUntilThatSpaceGoes) {
    Scene scene;
    const ObjectId cellar = add_with(scene, "cellar", Space{});
    const ObjectId ball = add_with(scene, "ball", RigidFrame{}, add(scene, "shelf", {}, {.position = {0, 9, 0}}));
    const ObjectId mark = add(scene, "mark", ball, {.position = {1, 0, 0}});
    const SpaceId below = *scene.find_space("cellar");
    ASSERT_TRUE(scene.set_runtime_pose(ball, {{to_matrix({.position = {0, 0, 3}}), below}}));
    EXPECT_EQ(scene.pose(mark).place(), (Place{{1, 0, 3}, below}));
    EXPECT_EQ(scene.effective_parent(ball), cellar);

    ASSERT_TRUE(scene.destroy(cellar));
    EXPECT_EQ(scene.pose(mark).place(), (Place{{1, 9, 0}, {}}));
    EXPECT_EQ(code_of(scene.set_runtime_pose(ball, {{dmat4(1), below}})), "stale-id");
}

TEST(Openings, ExactlyTwoActivePortalsPair) {
    Scene scene;
    const auto count = [&] { return scene.topology()->openings().size(); };
    add_with(scene, "a", Portal{"door"});
    EXPECT_EQ(count(), 0);
    add_with(scene, "b", Portal{"door"});
    EXPECT_EQ(count(), 2);
    const ObjectId folder = add(scene, "folder");
    add_with(scene, "c", Portal{"door"}, folder);
    EXPECT_EQ(count(), 0);
    ASSERT_TRUE(scene.set_visible(folder, false));
    EXPECT_EQ(count(), 2);
    add_with(scene, "glass", Portal{.link = "door", .mirror = true});
    EXPECT_EQ(count(), 3);
}

TEST(Openings, AfterRandomMovesAreAsIfPairedAnew) {
    Random random(3);
    Scene scene;
    const std::array parents{ObjectId{}, add_with(scene, "cellar", Space{}), add(scene, "wagon")};
    std::vector<ObjectId> movers{parents[2]};
    for (int index = 0; index < 12; ++index) {
        const Portal portal{.link = std::to_string(index / 2), .resize = index % 3 == 0, .mirror = index >= 10};
        movers.push_back(add_with(scene, "door-" + std::to_string(index), portal, parents[index % 3]));
    }
    for (int round = 0; round < 200; ++round) {
        for (int move = 0; move < 2; ++move) {
            const Transform pose{random.point(9), random.rotation(), dvec3(random.between(0.5, 2))};
            must(scene.set_transform(movers[random.below(movers.size())], pose));
        }
        if (round % 20 == 19) must(scene.set_parent(movers[1], parents[random.below(3)]));
        const std::shared_ptr<const Topology> kept = scene.topology();
        const Topology anew(std::vector(kept->openings().begin(), kept->openings().end()));
        ASSERT_EQ(kept->openings().size(), 12);
        for (OpeningIndex index = 0; index < 12; ++index) {
            const Opening& opening = (*kept)[index];
            const Pose pose = scene.pose(opening.portal);
            ASSERT_EQ(opening.space, pose.space);
            ASSERT_LT(glm::distance(opening.centre(), pose.place().position), 1e-12);
            ASSERT_EQ(opening.exit_from_entry, anew[index].exit_from_entry);
            ASSERT_EQ(kept->find(opening.portal), index);
            ASSERT_EQ(std::ranges::count(kept->openings_in(pose.space), index), 1);
        }
    }
}

TEST(Openings, TheTopologyIsRebuiltOnlyWhenAnOpeningChanges) {
    Scene scene;
    const ObjectId train = add_with(scene, "train", RigidFrame{}, {}, {.scale = {-2, 3, 1}});
    const ObjectId door = add_with(scene, "door", Portal{"l"}, add(scene, "car", train));
    const ObjectId cellar = add_with(scene, "cellar", Space{});
    add_with(scene, "exit", Portal{"l"}, cellar);
    const auto first = scene.topology();
    EXPECT_EQ((*first)[first->find(door)].half_size, dvec2(1, 3));

    add_with(scene, "bird", Motion{{1, 0, 0}});
    scene.set_time(1);
    ASSERT_TRUE(scene.set_transform(cellar, {.position = {1, 1, 1}}));
    ASSERT_TRUE(scene.set(door, *scene.get<Portal>(door)));
    EXPECT_EQ(scene.topology(), first);

    ASSERT_TRUE(scene.set(train, Motion{{0, 0, 4}}));
    for (const double time : {1, 2}) {
        scene.set_time(time);
        EXPECT_EQ((*scene.topology())[first->find(door)].centre(), dvec3(0, 0, 4 * time));
    }
}

} // namespace
} // namespace fold::test
