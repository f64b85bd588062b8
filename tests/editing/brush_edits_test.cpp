#include "support/doorway.hpp"
#include "support/must.hpp"
#include "support/random.hpp"
#include "support/scratch_folder.hpp"

#include <foldspace/editing/building.hpp>
#include <foldspace/editing/gizmo.hpp>
#include <foldspace/editing/plans.hpp>
#include <foldspace/editing/shaping.hpp>
#include <foldspace/editing/workspace.hpp>
#include <foldspace/scene/edits.hpp>

namespace fold::test {
namespace {

using namespace editing;
using testing::ElementsAre, testing::HasSubstr, testing::IsEmpty, testing::Not, testing::SizeIs,
    testing::UnorderedElementsAre;

/// A new level, seen from above and to the front.
struct Blockout : testing::Test {
    CollisionWorld& current() {
        level.reconcile();
        world.update(scene);
        return world;
    }
    Ray toward(const dvec3& target) const { return {{eye}, target - eye}; }
    Lens lens_at(const dvec3& target) const {
        return {{to_matrix({eye, look_rotation(target - eye)})}, 60, {800, 600}};
    }
    Spot spot_toward(const dvec3& target) { return spot_at(scene, current(), lens_at(target), {400, 300}); }

    ObjectId draw(const dvec3& from, const dvec3& to, const dvec3& top, const Brush& like = {}) {
        const auto drawing = draw_brush(scene, spot_toward(from), like);
        must(drawing->update(toward(to), 0.25));
        EXPECT_TRUE(drawing->next_stage());
        must(drawing->update(toward(top), 0.25));
        EXPECT_FALSE(drawing->next_stage());
        drawing->commit();
        return drawing->subjects().at(0);
    }
    ObjectId put(const Brush& brush, const Transform& transform) {
        return add_brush(scene, brush, {to_matrix(transform)}).value();
    }
    const Brush& brush_of(ObjectId object) const { return *scene.get<Brush>(object); }
    dvec3 position(ObjectId object) const { return scene.pose(object).place().position; }
    BrushSide side_facing(ObjectId object, const dvec3& normal) const {
        return std::ranges::max(sides_of(scene, object), {},
                                [&](const BrushSide& side) { return glm::dot(side.normal, normal); });
    }
    /// What is drawn of some brushes encloses this, counted from a point on the ground, which hides their bottoms.
    double volume_of(const std::vector<ObjectId>& objects) {
        level.reconcile();
        double sum = 0;
        for (const ObjectId object : objects) {
            const dmat4 matrix = scene.pose(object).space_from_local;
            for (const Model::Part& part : scene.get<ModelInstance>(object)->model->parts) {
                const auto corner = [&](std::size_t at) {
                    return transform_point(matrix, part.mesh->vertices[part.mesh->indices[at]].position);
                };
                for (std::size_t at = 0; at < part.mesh->indices.size(); at += 3)
                    sum += glm::dot(corner(at), glm::cross(corner(at + 1), corner(at + 2))) / 6;
            }
        }
        return sum;
    }
    /// Of the texture at the drawn corner nearest to a point, on the face that looks along +Z.
    dvec2 uv_near(ObjectId object, const dvec3& point) {
        level.reconcile();
        std::map<double, dvec2> by_distance;
        for (const Model::Part& part : scene.get<ModelInstance>(object)->model->parts)
            for (const Vertex& vertex : part.mesh->vertices)
                if (vertex.normal.z > 0.99F)
                    by_distance[glm::distance(transform_point(scene.pose(object).space_from_local, vertex.position),
                                              point)] = vertex.uv0;
        return by_distance.begin()->second;
    }
    static bool same_texel(const dvec2& one, const dvec2& other) {
        return glm::length(one - other - glm::round(one - other)) < 1e-3;
    }

    Level level = new_level();
    Scene& scene = level.scene();
    CollisionWorld world;
    dvec3 eye{1, 5, 9};
    ScratchFolder folder;
};

TEST_F(Blockout, ABoxIsDrawnOnTheGridInOneUndoStepAndDrawnInwardItCuts) {
    const std::string before = level.to_text();
    const ObjectId block = draw({-2.05, 0, 0.1}, {1.95, 0, -1.04}, {1.95, 3.03, -1.04});
    EXPECT_EQ(brush_of(block).size, dvec3(4, 3, 1));
    EXPECT_EQ(position(block), dvec3(0, 1.5, -0.5));
    const ObjectId cut = draw({-1, 1, 0}, {0.5, 2, 0}, {0.5, 2, -1.5});
    EXPECT_TRUE(brush_of(cut).subtract);
    EXPECT_NEAR(volume_of({block}), 12 - 1.5, 0.01);
    EXPECT_TRUE(History(scene).undo() && History(scene).undo());
    EXPECT_EQ(level.to_text(), before);
}

TEST_F(Blockout, StairsRiseTheWayTheyAreDrawnAndAGestureThatIsGivenUpLeavesNothing) {
    const ObjectId stairs = draw({-2, 0, 0}, {2, 0, -1}, {2, 2, -1}, {.shape = BrushShape::stairs});
    EXPECT_EQ(brush_of(stairs).segments, 10);
    EXPECT_NEAR(current().cast_ray({{{1.9, 9, -0.5}}, {0, -1, 0}}, 20)->place.position.y, 2, 1e-5);
    EXPECT_NEAR(current().cast_ray({{{-1.9, 9, -0.5}}, {0, -1, 0}}, 20)->place.position.y, 0.2, 1e-5);
    const std::string before = level.to_text();
    must(draw_brush(scene, spot_toward({4, 0, 4}), {})->update(toward({5, 0, 5}), 0.25));
    EXPECT_EQ(level.to_text(), before);
}

TEST_F(Blockout, ABrushIsDrawnThroughAnOpeningInTheSpaceBeyond) {
    const PortalPair door = add_door_to_new_room(scene, current(), spot_toward({0, 0, 0})).value();
    eye = {0, 1.6, 2};
    const Spot floor = spot_toward({0, 0, -2});
    const auto drawing = draw_brush(scene, floor, {}, 1);
    must(drawing->update(lens_at({0.8, 0, -3}).through(floor.route, floor.place.space).ray({400, 300}), 0.25));
    drawing->commit();
    EXPECT_EQ(scene.space(drawing->subjects().at(0)), scene.space(door.exit));
    EXPECT_EQ(brush_of(drawing->subjects().at(0)).size, dvec3(0.75, 1, 1));
}

TEST_F(Blockout, AFaceLandsOnTheGridAndStopsShortOfTurningTheBrushInsideOut) {
    const ObjectId block = put({.size = {2.2, 2, 2}}, {{0, 1, 0}});
    const auto pull = pull_side(scene, side_facing(block, {1, 0, 0}), {1.1, 1, 0}, false);
    must(pull->update(toward({2.9, 1, 0}), 0.5));
    EXPECT_EQ(pull->update(toward({-3, 1, 0}), 0.5).error().code, "bad-brush");
    pull->commit();
    EXPECT_THAT(bounds_in_space(scene, block).low, IsNear(dvec3(-1.1, 0, -1), 1e-9));
    EXPECT_THAT(bounds_in_space(scene, block).high, IsNear(dvec3(3, 2, 1), 1e-9));
}

TEST_F(Blockout, AnEdgeMakesARoofAndItsSlopeCanBePulledAndExtruded) {
    const ObjectId block = put({.size = dvec3(2)}, {{0, 1, 0}});
    EXPECT_THAT(grips_of(scene, block), SizeIs(8 + 12 + 6));
    must(move_corners(scene, block, std::array{dvec3(1, 2, 1), dvec3(1, 2, -1)}, {-2, 0, 0}));
    EXPECT_THAT(brush_of(block).points, SizeIs(6));
    EXPECT_NEAR(volume_of({block}), 4, 0.01);
    must(move_face(scene, side_facing(block, {1, 1, 0}).face, std::sqrt(0.5)));
    EXPECT_NEAR(volume_of({block}), 9, 0.01);
    const ObjectId slab = extrude(scene, side_facing(block, {1, 1, 0}), 0.5).value();
    EXPECT_NEAR(volume_of({block, slab}), 9 + std::sqrt(18.0), 0.01);
}

TEST_F(Blockout, RandomClipsKeepTheWholeSolidAndUndoRestoresIt) {
    for (unsigned seed = 0; seed < 24; ++seed) {
        Random random(seed);
        const ObjectId object = put({.shape = static_cast<BrushShape>(seed % 6), .size = {3, 2, 4}, .segments = 5},
                                    {{0, 5, 0}, random.rotation(), {1, 1.5, 1}});
        const double volume = volume_of({object});
        const std::string before = level.to_text();
        EXPECT_THAT(
            clip_brush(scene, object, dvec3(0, 5, 0) + random.point(0.2), glm::normalize(random.point(1))).value(),
            Not(IsEmpty()));
        std::vector<ObjectId> parts;
        level.reconcile();
        for (const ObjectId part : scene.with<ModelInstance>())
            if (scene.id(part) != "ground") parts.push_back(part);
        EXPECT_NEAR(volume_of(parts), volume, 0.02) << seed;
        History(scene).undo();
        EXPECT_EQ(level.to_text(), before);
        must(delete_objects(scene, {&object, 1}));
    }
}

TEST_F(Blockout, HollowingLeavesWallsOfThatThickness) {
    const ObjectId box = put({.size = dvec3(4)}, {{0, 5, 0}});
    must(hollow(scene, box, 0.5));
    EXPECT_NEAR(volume_of({box}), 64 - 27, 0.01);
    must(hollow(scene, put({.shape = BrushShape::cylinder, .size = dvec3(4), .segments = 8}, {{10, 5, 0}}), 0.5));
    EXPECT_NEAR(current().cast_ray({{{10, 5, 0}}, {0, 1, 0}}, 9)->t, 1.5, 1e-5);
    EXPECT_EQ(hollow(scene, put({}, {}), 0.5).error().code, "bad-brush");
}

TEST_F(Blockout, ADoorwayStandsOnTheFloorGoesThroughAndMovesWithItsWall) {
    const ObjectId room = add_room_at(scene, spot_toward({0, 0, 0}), {6, 3, 6}).value();
    const ObjectId hole = add_wall_hole(scene, current(), spot_toward({1, 1.4, 3.25}), WallHole::doorway).value();
    const PortalPair door = add_door_to_new_room(scene, current(), spot_toward({-2, 1.4, 3.25})).value();
    EXPECT_THAT(position(hole), IsNear(dvec3(1, 1.125, 3.125), 1e-5));
    const auto reaches = [&](double x) {
        return current().cast_ray({{{x, 0.05, 9}}, {0, 0, -1}}, 20)->place.position.z;
    };
    EXPECT_NEAR(reaches(1), -3, 1e-5);

    must(resize_brush(scene, room, {6, 4, 8}));
    EXPECT_NEAR(reaches(1), -4, 1e-5);
    EXPECT_THAT(position(door.entry), IsNear(dvec3(-2, 1.1, 4.25), 1e-5));
    EXPECT_TRUE(set_pose(scene, room, to_matrix({{10, 2, 0}})));
    EXPECT_NEAR(reaches(11), -4, 1e-5);
    EXPECT_THAT(level.check(), IsEmpty());
}

TEST_F(Blockout, AWindowTurnsAMeshBoxIntoABrushAndStillGoesThroughWhenThatThickens) {
    const ObjectId wall = scene.create({.transform = {{0, 1.5, 0}}}).value();
    must(scene.set(wall, Primitive{.size = {6, 3, 0.4}}));
    ASSERT_TRUE(add_wall_hole(scene, current(), spot_toward({0, 1.5, 0.2}), WallHole::window));
    must(move_face(scene, side_facing(wall, {0, 0, -1}).face, 1));
    EXPECT_NEAR(volume_of({wall}), (18 - 1.5 * 1.25) * 1.4, 0.01);
}

TEST_F(Blockout, ARoomsCeilingIsSolidAndItsFloorSharesNoPlaneWithTheGround) {
    const ObjectId room = add_room_at(scene, spot_toward({0, 0, 0})).value();
    const QueryFilter drawn{.targets = Targets::drawn};
    EXPECT_NEAR(current().cast_ray({{{0, 9, 0}}, {0, -1, 0}}, 20, drawn)->place.position.y, 3.5, 1e-5);
    EXPECT_NEAR(current()
                    .cast_ray({{{0, 1, 0}}, {0, -1, 0}}, 20, {.targets = Targets::drawn, .ignore = room})
                    .value_or(Hit{})
                    .t,
                0, 1e-9);
}

TEST_F(Blockout, AnImageGoesOnOneFaceAndInACutOnTheCuttersFace) {
    const std::string pixel{0, 0, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 1, 0, 24, 0, 9, 9, 9};
    const auto image = folder.write("Brick.tga", pixel);
    const ObjectId block = put({.size = {4, 4, 2}}, {{0, 2, -1}});
    const ObjectId niche = put({.subtract = true}, {{1, 2, 0}});
    EXPECT_EQ(material_of_image(level, image).value(), "brick");
    EXPECT_EQ(material_of_image(level, image).value(), "brick");
    must(paint_at(scene, spot_toward({-1, 1, 0}), "brick"));
    must(paint_at(scene, spot_toward({1, 2, -0.5}), "grid"));
    EXPECT_THAT(brush_of(block).faces, ElementsAre(BrushFace{.normal = {0, 0, 1}, .material = "brick"}));
    EXPECT_THAT(brush_of(niche).faces, ElementsAre(BrushFace{.normal = {0, 0, -1}, .material = "grid"}));
    must(paint_at(scene, spot_toward({-1, 1, 0}), "grid", true));
    EXPECT_EQ(brush_of(block), (Brush{.size = {4, 4, 2}, .material = "grid"}));
}

TEST_F(Blockout, ATextureIsFittedSlidAndLockedWithoutJumping) {
    const ObjectId block = put({.size = {3, 2, 1}}, {{0.3, 3, 0}, rotation_from_degrees({0, 0, 20})});
    const FaceId front{block, {0, 0, 1}};
    const dvec3 corner = transform_point(scene.pose(block).space_from_local, {-1.5, 1, 0.5});
    const dvec2 before = uv_near(block, corner);
    must(lock_textures(scene, block, true));
    EXPECT_TRUE(same_texel(uv_near(block, corner), before));
    must(move_face(scene, {block, {1, 0, 0}}, 0.7));
    EXPECT_TRUE(same_texel(uv_near(block, corner), before));
    must(scene.set_transform(block, {{5.1, 3, 0}}));
    const dvec3 upper_left(3.25, 4, 0.5);
    EXPECT_TRUE(same_texel(uv_near(block, upper_left), before));

    must(align_texture(scene, front, TextureFit::level));
    must(align_texture(scene, front, TextureFit::fill));
    EXPECT_TRUE(same_texel(uv_near(block, upper_left), {0, 0}));
    EXPECT_LT(glm::distance(uv_near(block, {9, 0, 0}) - uv_near(block, upper_left), dvec2(1)), 1e-4);
    must(slide_texture(scene, front, {3.7 / 4, 0, 0}));
    EXPECT_TRUE(same_texel(uv_near(block, upper_left), {-0.25, 0}));
}

TEST_F(Blockout, WhatIsDroppedOnAWallFacesOutAndAnArrowLandsOnTheGrid) {
    const ObjectId wall = put({.size = {1, 4, 6}}, {{-3.1, 2, 0}});
    const ObjectId decal = add_object(level, {"poster", "decal"}, spot_toward({-2.6, 2, 0})).value();
    EXPECT_THAT(scene.transform(decal).rotation * dvec3(0, 0, 1), IsNear(dvec3(1, 0, 0), 1e-9));

    const Lens lens = lens_at({0, 2, 0});
    Drag drag(
        scene, current(),
        {gizmo_for(scene, {&wall, 1}, false).value(), {Handle::Kind::arrow, 0}, lens, {}, *lens.project({-3.1, 2, 0})});
    ASSERT_TRUE(drag.update(*lens.project({-1.9, 2, 0}), {.metres = 1}));
    EXPECT_NEAR(bounds_in_space(scene, wall).low.x, -2, 1e-9);
}

TEST_F(Blockout, AMarqueeTakesWhatIsWhollyInsideAndNotWhatIsLockedOrConcealed) {
    const ObjectId a = put({}, {{-1, 0.5, 0}});
    const ObjectId b = put({}, {{1, 0.5, 0}});
    const auto views = find_views(*scene.topology(), lens_at({0, 0, 0}));
    const auto within = [&](double right) {
        return objects_within(scene, *scene.topology(), views, {200, 200}, {right, 400});
    };
    EXPECT_THAT(within(600), UnorderedElementsAre(a, b));
    EXPECT_THAT(within(450), ElementsAre(a));

    const std::string text = level.to_text();
    const std::uint64_t revision = History(scene).revision();
    set_locked(scene, a, true);
    set_concealed(scene, b, true);
    EXPECT_THAT(within(600), IsEmpty());
    EXPECT_FALSE(pick(scene, current(), views, {}, *views[0].lens.project(position(a))));
    EXPECT_FALSE(gizmo_for(scene, {&a, 1}, false));
    EXPECT_EQ(level.to_text(), text);
    EXPECT_THAT(level.save_losses(), IsEmpty());
    EXPECT_EQ(History(scene).revision(), revision);
    {
        const Revealed playing(scene);
        EXPECT_TRUE(scene.in_world(b));
    }
    EXPECT_FALSE(scene.in_world(b));
}

TEST_F(Blockout, APlanPicksByEdgeFollowsParentsAndDrawsABrush) {
    const ObjectId big = put({.size = {6, 1, 6}}, {{0, 0.5, 0}});
    const ObjectId small = put({}, {{2, 3, -1}});
    ASSERT_TRUE(reparent(scene, {&small, 1}, big));
    const Plan top{.size = {400, 400}};
    Wireframe wires;
    wires.update(scene);
    EXPECT_EQ(top.pixel_of({2, 3, -1}), dvec2(240, 180));
    EXPECT_THAT(wires.wires().at(small.row).ends, SizeIs(24));
    EXPECT_EQ(wires.pick(scene, top, {240, 180}), small);
    EXPECT_EQ(wires.pick(scene, top, {141, 230}), big);
    must(scene.set_transform(big, {{-5, 0.5, 0}}));
    wires.update(scene);
    EXPECT_THAT(wires.within(scene, top, {120, 160}, {160, 200}), ElementsAre(small));

    const Plan front{PlanSide::front, {}, 0.05, {400, 400}};
    const auto drawing = draw_brush(scene, {{front.point_at({200, 200})}, front.axes()[2]}, {}, 2);
    must(drawing->update(front.ray({260, 160}), 0.5));
    EXPECT_EQ(brush_of(drawing->subjects().at(0)).size, dvec3(3, 2, 2));
}

TEST_F(Blockout, ACopyOfASpaceGetsLinksOfItsOwnAndTheMapShowsItsLooseEnd) {
    const PortalPair door = add_door_to_new_room(scene, current(), spot_toward({0, 0, 0})).value();
    const ObjectId space = scene.frame_owner(scene.space(door.exit).slot);
    ASSERT_TRUE(duplicate(scene, {&space, 1}));
    ASSERT_TRUE(level.paste(level.copy({&space, 1})));
    EXPECT_THAT(scene.topology()->openings(), SizeIs(2));
    const SpaceMap map = map_of_spaces(scene);
    ASSERT_THAT(map.nodes, SizeIs(4));
    ASSERT_THAT(map.links, SizeIs(1));
    EXPECT_THAT(map.links[0].portals, ElementsAre(door.entry));
    EXPECT_EQ(map.nodes[map.links[0].to].cell, ivec2(1, 0));
    EXPECT_EQ(map.nodes[3].loose_ends, 1);
}

TEST_F(Blockout, AnInstanceIsEditedInPlaceWithItsOuterLinksAliveAndSavesOnlyItself) {
    const auto shed =
        folder.write("parts/shed.level.json", R"({"foldspace": 1, "objects": [{"id": "door", "portal": "door"}]})");
    const auto partner_in = [](const Scene& edited) { return partner_of(edited, edited.find("door")); };
    const Level outer = Level::open(folder.write("yard.level.json", R"({"foldspace": 1, "objects": [
        {"id": "a", "space": {}, "level": "parts/shed.level.json"}, {"id": "to-a", "position": [1, 2, 3], "portal": "a/door"},
        {"id": "b", "position": [10, 0, 0], "level": {"path": "parts/shed.level.json", "links": {"door": "x"}}},
        {"id": "to-b", "position": [14, 0, 0], "portal": "x"}]})"))
                            .value();
    InPlace a = open_in_place(outer, outer.scene().find("a")).value();
    EXPECT_THAT(a.level.problems(), IsEmpty());
    EXPECT_EQ(a.level.scene().pose(partner_in(a.level.scene())).place().position, dvec3(1, 2, 3));
    EXPECT_NE(a.level.scene().space(partner_in(a.level.scene())), SpaceId{});
    EXPECT_THAT(a.level.scene().topology()->openings(), SizeIs(4));

    InPlace b = open_in_place(outer, outer.scene().find("b")).value();
    EXPECT_EQ(b.level.scene().pose(partner_in(b.level.scene())).place(), (Place{{4, 0, 0}}));
    ASSERT_TRUE(add_room(b.level.scene(), {}));
    ASSERT_TRUE(b.level.save());
    EXPECT_EQ(Level::open(shed)->scene().size(), 3);
    EXPECT_THAT(b.level.to_text(), Not(HasSubstr("surroundings")));
}

} // namespace
} // namespace fold::test
