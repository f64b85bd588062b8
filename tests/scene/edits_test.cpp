#include "helpers.hpp"

#include "support/random.hpp"
#include <foldspace/scene/edits.hpp>
#include <foldspace/scene/history.hpp>
#include <foldspace/scene/simulation_components.hpp>
#include <gmock/gmock.h>

namespace fold::test {
namespace {

using Objects = std::vector<ObjectId>;
using testing::ElementsAre;

std::vector<std::string> child_ids(const Scene& scene, ObjectId parent = {}) {
    std::vector<std::string> ids;
    for (const ObjectId child : scene.children(parent)) ids.push_back(scene.id(child));
    return ids;
}

TEST(Edits, ReparentingGroupingAndUngroupingMoveNothing) {
    for (unsigned seed = 0; seed < 50; ++seed) {
        Random random(seed);
        const auto similar = [&] {
            return Transform{random.point(9), random.rotation(), dvec3(random.between(0.5, 2))};
        };
        Scene scene;
        const ObjectId from = add(scene, "from", {}, similar());
        const ObjectId to = add_with(scene, "to", Motion{random.point(2), random.point(90)}, {}, similar());
        const Objects moved{add(scene, "a", from, {random.point(3), random.rotation(), {1, -2, 3}}),
                            add_with(scene, "b", Motion{random.point(2), random.point(90)}, {}, similar())};
        scene.set_time(1.7);
        const std::array poses{scene.pose(moved[0]), scene.pose(moved[1])};
        const auto expect_unmoved = [&](const Result<Edited>& edited) {
            ASSERT_TRUE(edited);
            EXPECT_TRUE(edited->inexact.empty());
            for (const int at : {0, 1})
                EXPECT_LT(difference(scene.pose(moved[at]).space_from_local, poses[at].space_from_local), 1e-11);
        };
        expect_unmoved(group(scene, moved));
        EXPECT_EQ(scene.parent(moved[0]), scene.find("group"));
        expect_unmoved(reparent(scene, Objects{scene.find("group"), moved[0]}, to));
        expect_unmoved(ungroup(scene, scene.find("group")));
        EXPECT_THAT(child_ids(scene, to), ElementsAre("a", "b"));
        expect_unmoved(make_space(scene, to));
        EXPECT_EQ(scene.space(moved[0]), scene.find_space("to"));
        expect_unmoved(move_to_space(scene, moved, {}));
        EXPECT_EQ(scene.space(moved[0]), SpaceId{});
        EXPECT_LT(scene.transform(moved[0]).scale.y, 0);
    }
}

TEST(Edits, ShearThatCannotBeKeptIsReported) {
    Scene scene;
    const ObjectId stretched = add(scene, "stretched", {}, {.scale = {3, 1, 1}});
    const ObjectId turned = add(scene, "turned", {}, {{1, 2, 3}, rotation_from_degrees({0, 45, 0})});
    const ObjectId square = add(scene, "square", {}, {{1, 2, 3}, rotation_from_degrees({0, 90, 0})});
    EXPECT_THAT(reparent(scene, Objects{turned, square}, stretched)->inexact, ElementsAre(turned));
    EXPECT_LT(glm::distance(scene.pose(turned).place().position, {1, 2, 3}), 1e-12);
}

TEST(Edits, ReparentingPutsObjectsInFrontOfTheIndex) {
    Scene scene;
    for (const char* id : {"a", "b", "c", "d", "e"}) add(scene, id);
    ASSERT_TRUE(reparent(scene, Objects{scene.find("a"), scene.find("e")}, {}, 3));
    EXPECT_THAT(child_ids(scene), ElementsAre("b", "c", "a", "e", "d"));
}

TEST(Edits, AFailedEditChangesNothing) {
    Scene scene;
    const ObjectId a = add(scene, "a");
    const ObjectId b = add(scene, "b");
    const ObjectId inside = add(scene, "inside", b);
    EXPECT_EQ(code_of(reparent(scene, Objects{a, b}, inside)), "parent-cycle");
    EXPECT_THAT(child_ids(scene), ElementsAre("a", "b"));
    EXPECT_FALSE(History(scene).undo());
    EXPECT_EQ(code_of(group(scene, Objects{a, add(scene, "far", add_with(scene, "space", Space{}))})),
              "different-spaces");
}

TEST(Edits, APairDuplicatedTogetherGetsAFreshLinkAndOneEndAloneDoesNot) {
    Scene scene;
    const ObjectId folder = add(scene, "doors");
    const ObjectId front = add_with(scene, "front", Portal{"door"}, folder);
    add_with(scene, "back", Portal{"door"}, folder);
    add_with(scene, "guard", Agent{"front"}, folder);
    add(scene, "last");
    ASSERT_TRUE(duplicate(scene, Objects{folder}));
    EXPECT_THAT(child_ids(scene), ElementsAre("doors", "doors-2", "last"));
    const auto topology = scene.topology();
    ASSERT_EQ(topology->openings().size(), 4);
    EXPECT_EQ(topology->exit_of(topology->find(scene.find("front-2"))).portal, scene.find("back-2"));
    EXPECT_EQ(scene.get<Agent>(scene.find("guard-2"))->target, "front-2");
    EXPECT_EQ(scene.get<Portal>(duplicate(scene, Objects{front})->made.at(0))->link, "door");
}

TEST(Edits, LinksIntoAnInstanceFollowItsCopyAndItsNewName) {
    Scene scene;
    const Objects both{add_with(scene, "hut", LevelInstance{"hut.level.json"}),
                       add_with(scene, "gate", Portal{"hut/door"})};
    EXPECT_EQ(scene.get<Portal>(duplicate(scene, both)->made.at(1))->link, "hut-2/door");
    ASSERT_TRUE(rename(scene, both[0], "shed"));
    EXPECT_EQ(scene.get<Portal>(both[1])->link, "shed/door");
}

} // namespace
} // namespace fold::test
