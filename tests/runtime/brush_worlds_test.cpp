// What rays and walkers make of brushes.
#include "support/doorway.hpp"
#include "support/quake_files.hpp"
#include "support/random.hpp"
#include "support/scratch_folder.hpp"

#include <foldspace/runtime/world.hpp>

namespace fold::test {
namespace {

Level level_from(const std::string& objects) {
    return Level::from_text(R"({"foldspace": 1, "objects": [)" + objects + "]}").value();
}

/// Two rooms of brushes with a doorway between them. With `cut`, the far one is in a space of its own.
Level brush_twin(bool cut) {
    const std::string rooms = R"(
        {"id": "start", "position": [0, 0, 3], "player": {}},
        {"id": "near", "position": [0, 1.5, 2.25], "brush": {"shape": "room", "size": [5, 3, 4]}},
        {"id": "near-hole", "position": [0, 1.25, 0], "brush": {"size": [2, 2.5, 1], "subtract": true}},
        {"id": "far", "parent": "beyond", "position": [0, 2.5, -4.25], "brush": {"shape": "room", "size": [5, 5, 8]}},
        {"id": "steps", "parent": "beyond", "position": [0, 0.75, -6.25], "brush": {"shape": "stairs", "size": [3, 1.5, 4], "segments": 6}},
        {"id": "far-hole", "parent": "beyond", "position": [0, 1.25, 0], "brush": {"size": [2, 2.5, 1], "subtract": true}},)";
    return level_from(rooms + (!cut ? R"({"id": "beyond"})" : R"({"id": "other", "space": {}},
        {"id": "beyond", "parent": "other", "position": [40, -7, 12], "rotation": [0, 70, 0]},
        {"id": "in", "position": [0, 1.25, 0], "portal": {"link": "a", "width": 2, "height": 2.5}},
        {"id": "out", "parent": "beyond", "position": [0, 1.25, 0], "rotation": [0, 180, 0], "portal": {"link": "a", "width": 2, "height": 2.5}})"));
}

dvec3 feet_after_walking(Level& level, double seconds, ObjectId relative_to = {}) {
    World world(level, {.player = true});
    for (int step = 0; step < seconds * 60; ++step) EXPECT_TRUE(world.advance(1.0 / 60, {.move = {0, 1}}));
    const dvec3 feet = level.scene().pose(world.player_object()).place().position;
    return relative_to ? transform_point(inverse_affine(level.scene().pose(relative_to).space_from_local), feet) : feet;
}

TEST(BrushWorlds, RaysAndAWalkUpTheStairsAgreeBetweenTwins) {
    Level whole = brush_twin(false);
    Level cut = brush_twin(true);
    CollisionWorld of_whole;
    CollisionWorld of_cut;
    of_whole.update(whole.scene());
    of_cut.update(cut.scene());
    Random random(3);
    int crossed = 0;
    for (int sample = 0; sample < 300; ++sample) {
        const Ray ray{{dvec3(0, 1.5, 3) + random.point(0.5)}, dvec3(0, 0, -1) + random.point(0.6)};
        const Hit expected = of_whole.cast_ray(ray, infinity).value();
        const Hit got = of_cut.cast_ray(ray, infinity).value();
        EXPECT_NEAR(got.t, expected.t, 1e-4);
        crossed += got.route.entries.empty() ? 0 : 1;
    }
    EXPECT_GT(crossed, 30);
    const dvec3 top = feet_after_walking(whole, 5);
    EXPECT_NEAR(top.y, 1.5, 0.02);
    EXPECT_THAT(feet_after_walking(cut, 5, cut.scene().find("beyond")), IsNear(top, 0.02));
}

TEST(BrushWorlds, NoRayEscapesThroughASeamOfAClosedRoom) {
    const Level level = level_from(R"({"id": "house", "position": [300.1, 0.7, -20.3], "rotation": [0, 33, 0]},
        {"id": "left", "parent": "house", "position": [-1.1, 0, 0], "brush": {"size": [2.2, 4.4, 4.4]}},
        {"id": "top", "parent": "house", "position": [1.3, 1.1, 0], "brush": {"size": [2.6, 2.2, 4.6]}},
        {"id": "bottom", "parent": "house", "position": [1.1, -1.3, 0], "brush": {"size": [2.2, 2.6, 4.2]}},
        {"id": "inside", "parent": "house", "brush": {"size": [3.3, 3.3, 3.3], "subtract": true}})");
    CollisionWorld world;
    world.update(level.scene());
    const dmat4 house = level.scene().pose(level.scene().find("house")).space_from_local;
    Random random(5);
    for (int sample = 0; sample < 2000; ++sample) {
        dvec3 direction = random.point(1);
        direction[sample % 2] = sample % 3 == 0 ? direction.z : 0;
        ASSERT_TRUE(world.cast_ray({{dvec3(house[3])}, transform_vector(house, direction)}, infinity,
                                   {.targets = Targets::drawn}));
    }
}

TEST(BrushWorlds, InAMapThePlayerClimbsQuakesStepsWadesAndIsStoppedByAClip) {
    const ScratchFolder folder;
    const std::string brushes = map_box({-64, -64, -16}, {64, 512, 0}) + map_box({-64, 64, 0}, {64, 512, 16}) +
                                map_box({-64, 96, 16}, {64, 128, 200}, "*water 0 0 0 1 1") +
                                map_box({-64, 192, 16}, {64, 200, 200}, "clip 0 0 0 1 1");
    Level level =
        Level::open(folder.write("a.map",
                                 map_entity({"classname", "worldspawn"}, brushes) +
                                     map_entity({"classname", "info_player_start", "origin", "0 0 24", "angle", "90"})))
            .value();
    CollisionWorld world;
    world.update(level.scene());
    EXPECT_FALSE(world.cast_ray({{{0, 2, -5}}, {0, 0, -1}}, infinity, {.targets = Targets::drawn}));
    EXPECT_THAT(feet_after_walking(level, 3), IsNear(dvec3(0, 0.5, -6 + Player().radius), 0.03));
}

} // namespace
} // namespace fold::test
