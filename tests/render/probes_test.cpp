#include "pictures.hpp"

#include <gtest/gtest.h>

namespace fold::test {
namespace {

constexpr dvec3 room_size{6, 4, 6};

/// A closed room round its own origin, under a bright sky.
struct Room : Stage {
    ObjectId room;
    ObjectId probe;
    ObjectId floor;

    explicit Room(const Transform& transform = {}, bool own_space = false) {
        scene.set_root_environment({.background = vec3(5), .ambient = vec3(5)});
        room = folder(own_space ? space(vec3(5), vec3(5)) : ObjectId{}, transform);
        lambert("wall", vec3(0.5F));
        for (int axis = 0; axis < 3; ++axis) {
            for (const double side : {-1.0, 1.0}) {
                dvec3 size = room_size + 0.4;
                dvec3 centre(0);
                size[axis] = 0.2;
                centre[axis] = side * (room_size[axis] / 2 + 0.1);
                const ObjectId wall = box(room, {centre}, size, "wall");
                if (centre.y < 0) floor = wall;
            }
        }
        probe = with(folder(room), Probe{.size = room_size, .blend = 0.1});
    }

    Eye eye(const Transform& transform = at(0.5, 0.3, 2)) const {
        const Pose pose = scene.pose(room);
        return {.pose = {pose.space_from_local * to_matrix(transform), pose.space}};
    }

    /// A game's next frame, which waits for nothing. Returns how many faces it captured.
    std::uint64_t tick(const Eye& from) {
        scene.set_time(scene.time() + 1.0 / 60);
        must(renderer().draw(scene, from, {.width = 16, .height = 16, .plain = true}));
        return must(renderer().stats()).probe_faces_drawn;
    }
};

double mean(const Layers& layers) {
    return total_green(layers) / static_cast<double>(layers.radiance.size());
}

int middle_of_picture() {
    const Image picture = must(renderer().picture());
    return color_at(picture, picture.height / 2 * picture.width + picture.width / 2).g;
}

TEST(Probes, KeepABrightSkyOutOfAClosedRoom) {
    Room stage(at(3e6, 20, -9, {20, 50, 10}));
    stage.scene.set_root_environment({.sky = Sky{.intensity = 10}});
    EXPECT_LT(mean(draw(stage.scene, stage.eye())), 1e-4);
    must(stage.scene.set_visible(stage.probe, false));
    EXPECT_GT(mean(draw(stage.scene, stage.eye())), 0.3);
}

TEST(Probes, AddTwoBouncesTimesTheirIntensity) {
    Room stage;
    stage.scene.set_material("wall", {.base_color = vec4(vec3(0.5F), 1), .specular = 0, .emissive = vec3(1)});
    EXPECT_NEAR(mean(draw(stage.scene, stage.eye())), 1 + 0.5 + 0.25, 0.01);
    stage.with(stage.probe, Probe{.size = room_size, .intensity = 4});
    EXPECT_NEAR(mean(draw(stage.scene, stage.eye())), 1 + 4 * 0.75, 0.03);
    stage.lambert("wall", vec3(0.5F));
    EXPECT_LT(mean(draw(stage.scene, stage.eye())), 1e-4) << "old light lingers";
}

TEST(Probes, ReflectEachWallWhereAMirrorWouldShowIt) {
    Room stage(at(7, -3, 2, {40, -70, 25}), true);
    stage.lambert("wall", vec3(0));
    stage.scene.set_material("steel", {.base_color = vec4(1), .metallic = 1, .roughness = 0});
    stage.with(stage.floor, Primitive{.size = {6, 0.2, 6}, .material = "steel"});
    stage.glow("red", {1, 0, 0, 1});
    stage.glow("green", {0, 1, 0, 1});
    stage.box(stage.room, at(1.5, -1, -3), {0.8, 0.8, 0.02}, "red");
    stage.box(stage.room, at(-3, -1, -2), {0.02, 0.8, 0.8}, "green");
    const Transform pose = at(1, -0.5, 2.5, {-20, 15, 0});
    const auto below = [&](const Layers& layers, dvec3 point) {
        point.y = -room_size.y - point.y;
        const std::size_t pixel = pixel_of(layers, transform_point(inverse_affine(to_matrix(pose)), point));
        EXPECT_EQ(layers.object[pixel], stage.floor);
        return layers.radiance[pixel];
    };
    const Layers seen = draw(stage.scene, stage.eye(pose));
    EXPECT_LT(glm::distance(below(seen, {1.5, -1, -3}), vec3(1, 0, 0)), 0.05);
    EXPECT_LT(glm::distance(below(seen, {-3, -1, -2}), vec3(0, 1, 0)), 0.05);
    for (const dvec3 beside : {dvec3(0.8, -1, -3), dvec3(2.2, -1, -3), dvec3(1.5, -0.3, -3)})
        EXPECT_LT(glm::length(below(seen, beside)), 0.05);

    stage.with(stage.probe, Probe{.size = dvec3(1000)});
    EXPECT_LT(below(draw(stage.scene, stage.eye(pose)), {1.5, -1, -3}).r, 0.05) << "a box that does not fit";
}

TEST(Probes, TakeInTheLightOfAnotherSpaceThroughADoorway) {
    Room stage(at(0, 0, 0, {10, 20, 30}), true);
    stage.scene.set_root_environment({.background = vec3(0, 4, 0)});
    const Portal door{.link = "door", .width = 2, .height = 3};
    stage.portal(stage.room, at(0, 0, 3, {0, 180, 0}), door);
    const ObjectId outside = stage.portal({}, at(9, 9, 9, {50, 0, 70}), door);
    const Layers lit = draw(stage.scene, stage.eye());
    const vec3 facing_the_door = lit.radiance[centre_of(lit)];
    EXPECT_TRUE(facing_the_door.g > 0.1 && facing_the_door.g < 0.5) << facing_the_door.g;
    EXPECT_LT(facing_the_door.r, 1e-3);
    must(stage.scene.set_visible(outside, false));
    EXPECT_LT(mean(draw(stage.scene, stage.eye())), 1e-4);
}

TEST(Probes, FadeOverTheirBlendAndYieldToSmallerOnes) {
    Stage stage;
    stage.scene.set_root_environment({.background = vec3(1), .ambient = vec3(1)});
    stage.box({}, at(0, 0, -6.05), {20, 20, 0.1});
    stage.with(stage.folder({}, at(-2, 0, -5)), Probe{.size = {4, 4, 4}, .blend = 2, .intensity = 0});
    stage.with(stage.folder({}, at(-3, 0, -5.5)), Probe{.size = {1, 1, 2}, .blend = 0, .intensity = 2});
    const Layers seen = draw(stage.scene, eye_at({}));
    const auto at_x = [&](double x) { return seen.radiance[pixel_of(seen, {x, 0, -6})].g; };
    EXPECT_NEAR(at_x(-3), 1, 0.05);
    EXPECT_EQ(at_x(-0.2), 0);
    EXPECT_NEAR(at_x(1), 0.25, 0.03);
    EXPECT_NEAR(at_x(2.2), 0.5, 0.001);
}

TEST(Probes, RideWithTheirParentsAndAreNotCapturedAgainForThat) {
    Room stage;
    stage.with(stage.room, Motion{{200, 0, 30}, {100, 900, 300}});
    stage.light(stage.room, at(2, 1, -1), {.intensity = 5, .shadows = false});
    const Layers before = draw(stage.scene, stage.eye());
    EXPECT_EQ(must(renderer().stats()).probe_faces_drawn, 12U);
    for (int frame = 0; frame < 5; ++frame) EXPECT_EQ(stage.tick(stage.eye()), 0U);
    stage.scene.set_time(0.3);
    EXPECT_EQ(compare(before, draw(stage.scene, stage.eye())).radiance, 0);
    EXPECT_EQ(must(renderer().stats()).probe_faces_drawn, 0U);

    must(stage.scene.set_transform(stage.probe, at(0, 0.1, 0)));
    draw(stage.scene, stage.eye());
    EXPECT_EQ(must(renderer().stats()).probe_faces_drawn, 12U) << "an edit";
}

TEST(Probes, FollowAChangeOfLightOneFaceAFrameWithNoJump) {
    Room stage;
    // It points away from the wall that is in view, which has only indirect light.
    const ObjectId lamp =
        stage.light(stage.room, at(0, 0, 0.5, {0, 180, 0}), {.type = LightType::spot, .intensity = 0});
    stage.tick(stage.eye());
    const int dark = middle_of_picture();
    stage.with(lamp, Light{.type = LightType::spot, .intensity = 60, .shadows = false});
    std::vector<int> levels;
    std::uint64_t faces = 0;
    for (int frame = 0; frame < 48; ++frame) {
        const std::uint64_t drawn = stage.tick(stage.eye());
        EXPECT_LE(drawn, 1U);
        faces += drawn;
        levels.push_back(middle_of_picture());
    }
    EXPECT_EQ(faces, 12U);
    EXPECT_GT(levels.back(), dark + 60);
    for (std::size_t frame = 1; frame < levels.size(); ++frame)
        EXPECT_LT(std::abs(levels[frame] - levels[frame - 1]), (levels.back() - dark) / 5) << frame;

    Eye cut = stage.eye();
    cut.cut = true;
    EXPECT_EQ(stage.tick(cut), 0U);
    EXPECT_NEAR(middle_of_picture(), levels.back(), 1);
}

TEST(Probes, WaitUntilAViewReachesThemAndThenComeGraduallyOrForAStillAtOnce) {
    for (const bool running : {true, false}) {
        Room stage({}, true);
        stage.portal(stage.room, at(0, 0, 3, {0, 180, 0}), {.link = "door", .width = 0.2, .height = 0.2});
        stage.portal({}, at(0, 0, -0.1), {.link = "door", .width = 0.2, .height = 0.2});
        EXPECT_EQ(stage.tick(eye_at(at(0, 0, 0, {0, 180, 0}))), 0U);
        if (running) {
            EXPECT_EQ(stage.tick(eye_at({})), 0U);
            EXPECT_GT(middle_of_picture(), 200);
            for (int frame = 0; frame < 16; ++frame) EXPECT_EQ(stage.tick(eye_at({})), frame < 4 ? 3U : 0U) << frame;
        } else {
            must(renderer().draw(stage.scene, eye_at({}), plain));
        }
        EXPECT_LT(middle_of_picture(), 30) << running;
    }
}

TEST(Probes, LeaveThePicturesMotionCountsAndShadowsAlone) {
    std::vector<Layers> pictures;
    std::vector<FrameStats> stats;
    for (const bool probed : {false, true}) {
        Twin twin(at(5, 6, 7, {10, 20, 30}), vec3(0));
        twin.light(twin.near, at(1, 2, 3), {.intensity = 5});
        const ObjectId probe = twin.folder(twin.near, at(0, 1.5, 3));
        draw_at(twin.scene, 0.5, twin.eye(at(0, 1.2, 2)));
        if (probed) twin.with(probe, Probe{.intensity = 0});
        twin.scene.set_time(0.52);
        pictures.push_back(draw(twin.scene, twin.eye(at(0.05, 1.2, 2))));
        stats.push_back(must(renderer().stats()));
    }
    EXPECT_EQ(compare(pictures[0], pictures[1]).worst(), 0) << compare(pictures[0], pictures[1]);
    EXPECT_GT(glm::length(pictures[1].velocity[centre_of(pictures[1])]), 0.3);
    EXPECT_EQ(stats[0].views, stats[1].views);
    EXPECT_EQ(stats[0].shadow_pages, stats[1].shadow_pages);
    EXPECT_EQ(stats[0].probe_faces_drawn, 0U);
    EXPECT_EQ(stats[1].probe_faces_drawn, 12U);
}

TEST(Probes, AreCapturedAgainWhenTheyRunOutOfRoom) {
    // Three layers of glass round the probe give a face more fragments than a new scene has room for.
    Room stage;
    stage.scene.set_material("wall", {.base_color = vec4(vec3(0.5F), 1), .specular = 0, .emissive = vec3(1)});
    stage.scene.set_material(
        "smoke", {.base_color = {0, 0, 0, 0.5F}, .alpha_mode = AlphaMode::blend, .unlit = true, .double_sided = true});
    for (const double size : {0.3, 0.4, 0.5}) stage.box(stage.room, {}, dvec3(size), "smoke");
    const Layers seen = draw(stage.scene, stage.eye(at(0, 0, -1)));
    EXPECT_GT(must(renderer().stats()).probe_faces_drawn, 12U);
    EXPECT_NEAR(mean(seen), 1 + (1 + 1.0 / 16) / 16, 0.005);
}

TEST(Probes, FollowATurningSunAndMayBeDeletedInMidCapture) {
    Room stage;
    const ObjectId sun = stage.light({}, {}, {.type = LightType::directional, .shadows = false});
    stage.with(sun, Motion{.spin_degrees = {0, 45, 0}});
    stage.tick(stage.eye());
    for (int frame = 1; frame < 6; ++frame) EXPECT_EQ(stage.tick(stage.eye()), frame < 4 ? 0U : 1U) << frame;
    must(stage.scene.destroy(sun));
    stage.tick(stage.eye());
    must(stage.scene.destroy(stage.probe));
    stage.tick(stage.eye());
    EXPECT_EQ(stage.tick(stage.eye()), 0U);
    EXPECT_NEAR(mean(draw(stage.scene, stage.eye())), 2.5, 0.01);
}

TEST(Probes, WarnPastTheirLimit) {
    Room stage;
    stage.tick(stage.eye());
    for (int count = 2; count <= 129; ++count) {
        stage.with(stage.folder({}, at(count, 0, 0)), Probe{});
        if (count < 128) continue;
        stage.tick(stage.eye());
        EXPECT_EQ(must(renderer().stats()).warnings.size(), count == 129 ? 1U : 0U);
    }
}

} // namespace
} // namespace fold::test
