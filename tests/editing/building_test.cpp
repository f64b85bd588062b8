#include "support/doorway.hpp"
#include "support/scratch_folder.hpp"

#include <foldspace/editing/building.hpp>
#include <foldspace/editing/graph_draft.hpp>
#include <foldspace/editing/recovery.hpp>
#include <foldspace/scene/history.hpp>

namespace fold::test {
namespace {

using namespace editing;
using testing::IsEmpty;
using testing::SizeIs;

/// A room about the origin, seen from its middle.
struct Building : testing::Test {
    Building() { EXPECT_TRUE(add_room(scene, {})); }

    Spot toward(const dvec3& target, ObjectId ignore = {}) {
        world.update(scene);
        const dvec3 eye(0, 1.6, 0);
        return spot_at(scene, world, {{to_matrix({eye, look_rotation(target - eye)})}, 60, {2, 2}}, {1, 1}, ignore);
    }
    dvec3 position(ObjectId object) const { return scene.pose(object).place().position; }

    Level level;
    Scene& scene = level.scene();
    CollisionWorld world;
    ScratchFolder folder;
};

TEST_F(Building, ADoorStandsFlushOnTheFloorAndLeadsIntoANewRoomInOneStep) {
    const std::string before = level.to_text();
    const PortalPair door = add_door_to_new_room(scene, world, toward({4, 1.5, 1})).value();
    EXPECT_THAT(position(door.entry), IsNear(dvec3(4, 1.1, 1), 1e-6));
    EXPECT_EQ(partner_of(scene, door.entry), door.exit);
    EXPECT_THAT(level.check(), IsEmpty());

    const Spot beyond = toward({4, 1.6, 1});
    EXPECT_EQ(beyond.place.space, scene.space(door.exit));
    EXPECT_NE(beyond.place.space, SpaceId{});
    EXPECT_NEAR(beyond.place.position.z, -4, 1e-6);
    EXPECT_EQ(camera_for(scene, beyond.place.space).pose.space, beyond.place.space);

    ASSERT_TRUE(History(scene).undo());
    EXPECT_EQ(level.to_text(), before);
}

TEST_F(Building, PairsGetLinksOfTheirOwnAndKeepOutOfCorners) {
    const PortalPair first = add_portal_pair(scene, world, toward({3.2, 1.2, -4})).value();
    const PortalPair second = add_portal_pair(scene, world, toward({0, 0, 2})).value();
    EXPECT_LT(position(first.exit).x, position(first.entry).x);
    EXPECT_THAT(position(second.entry), IsNear(dvec3(0, 1.1, 2), 1e-6));
    EXPECT_THAT(scene.topology()->openings(), SizeIs(4));
    EXPECT_THAT(level.check(), IsEmpty());
}

TEST_F(Building, APortalSnapsFlushToAFloorAndIntoAnotherSpace) {
    const PortalPair door = add_door_to_new_room(scene, world, toward({0, 1.5, -4})).value();
    const PortalPair pair = add_portal_pair(scene, world, toward({4, 1.2, 0})).value();
    ASSERT_TRUE(snap_flush(scene, world, pair.entry, toward({-2, 0, 1}, pair.entry)));
    EXPECT_THAT(position(pair.entry), IsNear(dvec3(-2, 0, 1), 1e-6));
    EXPECT_THAT(portal_outline(scene, pair.entry).normal(), IsNear(dvec3(0, 1, 0), 1e-6));

    ASSERT_TRUE(snap_flush(scene, world, pair.exit, toward({0, 1.6, -4}, pair.exit)));
    EXPECT_EQ(scene.space(pair.exit), scene.space(door.exit));
    EXPECT_THAT(position(pair.exit), IsNear(dvec3(0, 1.1, -4), 1e-6));
    EXPECT_EQ(snap_flush(scene, world, scene.find("room"), {}).error().code, "nothing-selected");
}

TEST_F(Building, OnAWallWithReliefADoorFacesTheWallsWayAndClearsItsSkirting) {
    auto wall = std::make_shared<Model>();
    for (const Transform& part : {Transform{.position = {0, 1.5, -3.1}, .scale = {4, 3, 0.2}},
                                  Transform{.position = {0, 0.2, -3}, .scale = {4, 0.4, 0.4}},
                                  Transform{{0, 1.6, -3}, rotation_from_degrees({0, 30, 0}), dvec3(0.1)}}) {
        wall->parts.push_back(
            {static_cast<std::uint32_t>(wall->nodes.size()), primitive_mesh(Shape::box), std::make_shared<Material>()});
        wall->nodes.push_back({.transform = part, .model_from_node = to_matrix(part)});
    }
    ASSERT_TRUE(scene.set(*scene.create({}), ModelInstance{.model = wall}));
    const PortalPair door = add_door_to_new_room(scene, world, toward({0, 1.6, -3})).value();
    EXPECT_THAT(position(door.entry), IsNear(dvec3(0, 1.1, -2.8), 1e-5));
    EXPECT_THAT(portal_outline(scene, door.entry).normal(), IsNear(dvec3(0, 0, 1), 1e-5));
}

TEST_F(Building, AShapeRestsOnTheSurfaceAndSnapsAlongIt) {
    const ObjectId box = add_object(level, {"box", "mesh"}, snapped(toward({1.2, 0, -2.1}), 0.5)).value();
    EXPECT_THAT(position(box), IsNear(dvec3(1, 0.5, -2), 1e-6));
    ASSERT_TRUE(assign_material(scene, {&box, 1}, add_material(scene, "floor").value()));
    EXPECT_EQ(scene.get<Primitive>(box)->material, "floor-2");
}

TEST_F(Building, AFileThatCannotBePlacedChangesNothing) {
    const std::string before = level.to_text();
    EXPECT_EQ(add_file(level, folder.write("notes.txt", "hello"), {}).error().code, "unknown-file-kind");
    EXPECT_FALSE(add_file(level, folder.write("broken.glb", "hello"), {}));
    EXPECT_FALSE(add_file(level, folder.write("broken.level.json", "{"), {}));
    level.reconcile();
    EXPECT_EQ(level.to_text(), before);

    const auto shed = folder.write("Shed.LEVEL.json", R"({"foldspace": 1, "objects": [{"id": "roof", "mesh": {}}]})");
    ASSERT_TRUE(add_file(level, shed, toward({1, 0, 1})));
    EXPECT_THAT(position(scene.find("Shed/roof")), IsNear(dvec3(1, 0, 1), 1e-6));
}

TEST_F(Building, UnsavedWorkIsOfferedOnlyOnceItsKeeperIsGone) {
    const Recovery other(folder.path() / "recovery");
    {
        Recovery own(folder.path() / "recovery");
        ASSERT_TRUE(own.keep(level, "/levels/a.level.json"));
        own.discard();
        ASSERT_TRUE(add_room(scene, {{20, 0, 0}}));
        ASSERT_TRUE(own.keep(level, "/levels/a.level.json"));
        EXPECT_THAT(other.abandoned(), IsEmpty());
    }
    const std::vector<Abandoned> found = other.abandoned();
    ASSERT_THAT(found, SizeIs(1));
    EXPECT_EQ(found[0].original, "/levels/a.level.json");
    EXPECT_EQ(found[0].open()->to_text(), level.to_text());
    found[0].discard();
    EXPECT_TRUE(std::filesystem::is_empty(folder.path() / "recovery"));
}

TEST_F(Building, AGraphIsWiredCompiledRenamedAndUndone) {
    GraphDraft draft = GraphDraft::read(level, "floor").value();
    const std::string bricks = draft.add("bricks", {-400, 0}).value();
    const std::string mix = draft.add("mix", {-200, 0}).value();
    ASSERT_TRUE(draft.connect({bricks, 1, mix, "t"}));
    ASSERT_TRUE(draft.connect({mix, 0, "", "base_color"}));
    ASSERT_TRUE(draft.set(mix, "a", "[1, 0, 0]"));
    EXPECT_EQ(draft.connect({mix, 0, bricks, "width"}).error().code, "graph-cycle");
    EXPECT_EQ(draft.set(mix, "b", "[1,").error().code, "bad-value");
    EXPECT_FALSE(draft.rename(bricks, mix));
    ASSERT_TRUE(draft.rename(bricks, "planks \"é\""));
    ASSERT_TRUE(draft.write(level, "floor"));
    level.reconcile();
    EXPECT_TRUE(scene.material("floor")->graph);

    GraphDraft again = GraphDraft::read(*Level::from_text(level.to_text()), "floor").value();
    EXPECT_EQ(again.to_json(), draft.to_json());
    ASSERT_THAT(again.wires(), SizeIs(2));
    EXPECT_EQ(again.wires()[1].output, 1U);
    ASSERT_TRUE(again.remove(mix));
    EXPECT_THAT(again.nodes.front().values, IsEmpty());

    ASSERT_TRUE(History(scene).undo());
    EXPECT_FALSE(scene.material("floor")->graph);
}

TEST_F(Building, EveryKindOfNodeStartsUsableAndAGraphFromAFileIsLaidOut) {
    for (const GraphNodeKind& kind : graph_node_kinds()) {
        GraphDraft draft;
        ASSERT_TRUE(draft.add(kind.name, {0, 0}));
        EXPECT_EQ(level.assets()->graph(draft.to_json(), ".").has_value(), kind.name != "texture") << kind.name;
    }
    folder.write("graphs/g.json", R"({"nodes": [{"id": "t", "type": "texture", "path": "t.png", "uv": "u.yx"},
                                                {"id": "u", "type": "uv0"}], "outputs": {"base_color": "t"}})");
    const auto opened = Level::open(
        folder.write("a.level.json", R"({"foldspace": 1, "materials": {"m": {"graph": "graphs/g.json"}}})"));
    const GraphDraft draft = GraphDraft::read(*opened, "m").value();
    EXPECT_EQ(draft.find("t")->values.at("path"), "\"graphs/t.png\"");
    EXPECT_LT(draft.find("u")->position.x, draft.find("t")->position.x);
    EXPECT_LT(draft.find("t")->position.x, draft.find("")->position.x);
}

} // namespace
} // namespace fold::test
