#include "stage.hpp"

#include <gtest/gtest.h>

namespace fold::test {
namespace {

/// An eye at the origin, a door 3 m ahead, and its exit in another space under a pose that does not commute with it.
struct Door : Stage {
    ObjectId beyond = space();
    /// Under this, things stand where the eye will see them.
    ObjectId unfolded = folder(beyond, at(40, -7, 12, {30, 70, -20}));
    ObjectId entry;
    ObjectId exit;

    explicit Door(const Portal& portal_def = {.link = "door"}) {
        entry = portal({}, at(0, 0, -3), portal_def);
        exit = portal(unfolded, at(0, 0, -3, {0, 180, 0}), portal_def);
    }
};

TEST(Openings, ShowTrueUnfoldedDepthAndNormalsThroughTurnsThatDoNotCommute) {
    Stage stage;
    const Transform entries[] = {at(0, 0, -2, {10, -15, 40}), at(0.1, 0, -4, {-20, 10, 75})};
    const Transform moves[] = {at(5, 1, 2, {90, 0, 0}), at(-3, 8, 1, {0, 90, 30})};
    ObjectId room;
    for (int hop = 0; hop < 2; ++hop) {
        const Portal door{.link = std::to_string(hop), .width = 2};
        stage.portal(room, entries[hop], door);
        room = stage.folder(stage.space(vec3(1)), moves[hop]);
        stage.portal(stage.folder(room, entries[hop]), at(0, 0, 0, {0, 180, 0}), door);
    }
    const ObjectId target = stage.box(room, at(0, 0, -7, {0, 30, 0}), {4, 4, 1e-6});

    const Layers seen = draw(stage.scene, {}, {.width = 161, .height = 97, .plain = true});
    const std::size_t centre = centre_of(seen);
    EXPECT_EQ(seen.object[centre], target);
    EXPECT_EQ(seen.hops[centre], 2U);
    EXPECT_NEAR(seen.depth[centre], 7, 1e-4);
    EXPECT_LT(glm::distance(seen.normal[centre], vec3(0.5, 0, std::sqrt(0.75))), 1e-3);
    EXPECT_NEAR(seen.radiance[centre].x, 0.5, 1e-3);
}

TEST(Openings, ShowARoomThatIsWiderThanThey) {
    Door door;
    const ObjectId far_left = door.box(door.unfolded, at(-2.5, 0, -20), dvec3(1));
    const ObjectId out_of_sight = door.box(door.unfolded, at(-2.5, 0, -6), dvec3(1));
    const Layers seen = draw(door.scene, {});
    EXPECT_EQ(seen.object[pixel_of(seen, {-2.5, 0, -20})], far_left);
    EXPECT_EQ(pixels_showing(seen, out_of_sight), 0U);
}

TEST(Openings, AreHiddenByWhatStandsBeforeThemAndHideWhatStandsBehindEitherEnd) {
    Door door;
    const ObjectId content = door.box(door.unfolded, at(0, 0, -6), {9, 9, 0.1});
    const ObjectId pillar = door.box({}, at(-0.5, 0, -2), {1, 4, 0.1});
    const ObjectId behind_entry = door.box({}, at(0.2, 0, -4), dvec3(0.3));
    const ObjectId behind_exit = door.box(door.unfolded, at(0.2, 0, -2.5), dvec3(0.3));
    const Layers seen = draw(door.scene, {});
    EXPECT_EQ(seen.object[pixel_of(seen, {-0.25, 0, -3})], pillar);
    EXPECT_EQ(seen.object[pixel_of(seen, {0.25, 0, -3})], content);
    EXPECT_EQ(pixels_showing(seen, behind_entry) + pixels_showing(seen, behind_exit), 0U);

    must(door.scene.set_visible(door.exit, false));
    EXPECT_GT(pixels_showing(draw(door.scene, {}), behind_entry), 0U);
}

/// Lays a floor of each material through the door, one in each space, and returns a pixel whose ray meets them just
/// before the threshold, or with a negative `pixels_before` just beyond it.
std::size_t lay_floors(Door& door, double pixels_before, const std::string& near, const std::string& far) {
    constexpr std::uint32_t rows_down = 12;
    const double drop = 3 * (rows_down + 0.5 - pixels_before) / focal_length(plain.height);
    for (const auto& [room, material] : {std::pair(ObjectId{}, near), std::pair(door.unfolded, far)})
        door.with(door.folder(room, at(0, -drop, -3)), Primitive{Shape::plane, dvec3(4), material});
    return (plain.height / 2 + rows_down) * plain.width + plain.width / 2;
}

TEST(Openings, PartAFloorExactlyAtTheThreshold) {
    for (const double pixels_before : {0.01, 0.005, -0.005, -0.01}) {
        Door door;
        const std::size_t middle = lay_floors(door, pixels_before, "grey", "grey");
        for (const bool compute_raster : {true, false}) {
            RenderSettings settings = plain;
            settings.optimisations.compute_raster = compute_raster;
            const Layers seen = draw(door.scene, {}, settings);
            for (std::size_t pixel = middle - 10; pixel < middle + 10; ++pixel)
                ASSERT_EQ(seen.hops[pixel], pixels_before > 0 ? 0U : 1U) << pixels_before << ", " << compute_raster;
        }
    }
}

TEST(Openings, BlendWaterOnceAtTheThreshold) {
    for (const double pixels_before : {0.01, -0.01}) {
        Door door;
        door.glow("red", {1, 0, 0, 0.5});
        door.glow("green", {0, 1, 0, 0.5});
        const std::size_t middle = lay_floors(door, pixels_before, "red", "green");
        const vec3 seen = draw(door.scene, {}).radiance[middle];
        EXPECT_LT(glm::distance(seen, pixels_before > 0 ? vec3(0.5, 0, 0) : vec3(0, 0.5, 0)), 0.01) << pixels_before;
    }
}

TEST(Openings, CutAWallOnlyWhenItIsWithinAMillimetre) {
    for (const double gap : {-0.0009, 0.0, 0.0009, 0.002}) {
        Door door;
        const ObjectId content = door.box(door.unfolded, at(0, 0, -6), {9, 9, 0.1});
        const ObjectId wall = door.box({}, at(0, 0, -3.1 + gap), {9, 9, 0.2});
        door.box(door.unfolded, at(0, 0, -2.9), {9, 9, 0.2});
        const Layers seen = draw(door.scene, {});
        EXPECT_EQ(seen.object[centre_of(seen)], gap < 0.001 ? content : wall) << gap;
        EXPECT_EQ(seen.object[pixel_of(seen, {1, 0, -3})], wall);
    }
}

TEST(Openings, LightTheirContentWhereItReallyStands) {
    for (const bool beside_content : {true, false}) {
        Door door({.link = "door", .passes_light = false});
        door.box(door.unfolded, at(0, 0, -6), {9, 9, 1e-6});
        door.light(beside_content ? door.unfolded : ObjectId{}, at(0, 0, -4), {.intensity = 8 * glm::pi<double>()});
        const Layers seen = draw(door.scene, {});
        EXPECT_NEAR(seen.radiance[centre_of(seen)].x, beside_content ? 0.5 * 8 / 4 : 0, 0.01);
    }
}

TEST(Openings, CostNothingWhenTheyFaceAwayOrAreOffScreen) {
    Door door;
    const auto views = [&](const Transform& eye) {
        draw(door.scene, eye_at(eye));
        return must(renderer().stats()).views;
    };
    EXPECT_EQ(views({}), 2U);
    EXPECT_EQ(views(at(0, 0, 0, {0, 90, 0})), 1U);
    EXPECT_EQ(views(at(0, 0, -6, {0, 180, 0})), 1U);
}

TEST(Openings, AreOneWayWhenAnEndIsNotEnterable) {
    Door door;
    must(door.scene.set(door.exit, Portal{.link = "door", .enterable = false}));
    EXPECT_EQ(draw(door.scene, {}).hops[centre_of(draw(door.scene, {}))], 1U);
    const Pose back = door.scene.pose(door.folder(door.unfolded, at(0, 0, -6, {0, 180, 0})));
    const Layers seen = draw(door.scene, {.pose = back});
    EXPECT_EQ(std::count(seen.hops.begin(), seen.hops.end(), 1), 0);
}

TEST(Openings, AnEllipseCoversAQuarterOfPiOfItsRectangle) {
    const auto covered = [](OpeningShape shape) {
        const Layers seen = draw(Door({.link = "door", .width = 3, .shape = shape}).scene, {});
        return static_cast<double>(std::count(seen.hops.begin(), seen.hops.end(), 1));
    };
    EXPECT_NEAR(covered(OpeningShape::ellipse) / covered(OpeningShape::rectangle), glm::pi<double>() / 4, 0.02);
}

TEST(Openings, AResizingOneKeepsTheCamerasDepthAndEachSpacesOwnFog) {
    Door door({.link = "door", .resize = true});
    must(door.scene.set_transform(door.unfolded, {.position = {3, 4, 5}, .scale = dvec3(2)}));
    must(door.scene.set(door.beyond, Space{.fog = Fog{.color = vec3(0), .density = 0.1}}));
    door.scene.set_root_environment({.fog = Fog{.color = vec3(0), .density = 0.2}});
    door.glow("white", vec4(1));
    door.box(door.unfolded, at(0, 0, -7), {9, 9, 1e-6}, "white");
    const Layers seen = draw(door.scene, {});
    EXPECT_NEAR(seen.depth[centre_of(seen)], 7, 1e-3);
    EXPECT_NEAR(seen.radiance[centre_of(seen)].x, std::exp(-0.2 * 3 - 0.1 * 8), 2e-3);
}

TEST(Openings, KeepPanesInTrueOrder) {
    Door door;
    const auto pane = [&](ObjectId parent, double z, const char* name, vec3 color) {
        door.glow(name, vec4(color, 0.5F));
        door.box(parent, at(0, 0, z), {9, 9, 0.01}, name);
    };
    pane(door.unfolded, -6, "third", {0, 0, 1});
    pane({}, -2, "first", {1, 0, 0});
    pane(door.unfolded, -4, "second", {0, 1, 0});
    pane({}, -3.5, "behind the entry", vec3(9));
    pane(door.unfolded, -2.5, "behind the exit", vec3(9));
    const Layers seen = draw(door.scene, {});
    EXPECT_LT(glm::distance(seen.radiance[centre_of(seen)], vec3(0.5, 0.25, 0.125)), 2e-3);
    EXPECT_EQ(seen.depth[centre_of(seen)], infinity);
}

TEST(Openings, MoveTheirContentWhenEitherEndMoves) {
    for (const bool exit_moves : {false, true}) {
        Door door;
        door.box(door.unfolded, at(0, 0, -6), {9, 9, 1e-6});
        must(door.scene.set(exit_moves ? door.exit : door.entry, Motion{.velocity = {3, 0, 0}}));
        const Layers seen = draw_at(door.scene, 0, {});
        const double pixels = 3.0 / 60 / 6 * focal_length(plain.height);
        EXPECT_NEAR(seen.velocity[centre_of(seen)].x, exit_moves ? -pixels : pixels, 2e-3);
    }
}

/// Each lap of the corridor is 4 m.
struct Loop : Stage {
    ObjectId ahead = portal({}, at(0, 0, -2), {.link = "loop", .width = 3, .height = 3});
    Loop() { portal({}, at(0, 0, 2, {0, 180, 0}), {.link = "loop", .width = 3, .height = 3}); }
};

TEST(Openings, CloseAtTheDepthLimitAndCountAsTheObjectHit) {
    for (const int depth : {0, 5, 16}) {
        Loop loop;
        const Layers seen = draw(loop.scene, {}, {.width = 160, .height = 96, .depth = depth, .plain = true});
        EXPECT_EQ(seen.hops[centre_of(seen)], static_cast<unsigned>(depth));
        EXPECT_EQ(seen.object[centre_of(seen)], loop.ahead);
        EXPECT_NEAR(seen.depth[centre_of(seen)], 2 + 4 * depth, 1e-3);
    }
}

TEST(Openings, CloseAndSaySoWhenTheViewBudgetRunsOut) {
    Loop loop;
    const Layers seen = draw(loop.scene, {}, {.width = 160, .height = 96, .view_budget = 4, .plain = true});
    EXPECT_EQ(seen.object[centre_of(seen)], loop.ahead);
    const FrameStats stats = must(renderer().stats());
    EXPECT_EQ(stats.views, 4U);
    ASSERT_EQ(stats.warnings.size(), 1U);
    EXPECT_NE(stats.warnings[0].find("view budget"), std::string::npos);
}

TEST(Openings, HaveATableThatCountsEachViewsPixelsAndFragments) {
    Door door;
    const ObjectId content = door.box(door.unfolded, at(0, 0, -6), {9, 9, 0.1});
    door.box(door.unfolded, at(50, 0, -6), dvec3(1));
    const Layers seen = draw(door.scene, {}, {.width = 160, .height = 96, .plain = true, .view_table = true});
    const std::vector<ViewStats> table = must(renderer().stats()).view_table;
    ASSERT_EQ(table.size(), 2U);
    EXPECT_EQ(table[0].pixels, 160U * 96);
    EXPECT_EQ(table[1].portals, std::vector{door.entry});
    EXPECT_EQ(table[1].pixels, pixels_showing(seen, content));
    EXPECT_EQ(table[1].fragments_kept, table[1].pixels);
    EXPECT_EQ(table[1].candidates, 2U);
    EXPECT_EQ(table[1].occurrences, 1U);
    EXPECT_EQ(table[1].triangles, 2U);
}

} // namespace
} // namespace fold::test
