#include "pictures.hpp"

#include <foldspace/render/cameras.hpp>

#include <gtest/gtest.h>

namespace fold::test {
namespace {

Image part_of(const Image& whole, uvec2 corner, uvec2 size) {
    Image part{size.x, size.y};
    for (std::size_t y = corner.y; y < corner.y + size.y; ++y) {
        const std::uint8_t* row = &whole.rgba[(y * whole.width + corner.x) * 4];
        part.rgba.insert(part.rgba.end(), row, row + std::size_t{size.x} * 4);
    }
    return part;
}

struct LitTwin : Twin {
    explicit LitTwin(bool folded = true) : Twin(folded ? std::optional(at(-30, 4, 9, {70, -40, 15})) : std::nullopt) {
        light(far, at(-1, 2.5, -3), {.intensity = 6, .range = 2.9});
        light(near, at(1, 2.5, 3), {.intensity = 3, .range = 2.9});
    }
};

TEST(Viewports, EachShowsWhatItWouldAloneWithItsOwnHistoryAndExposure) {
    constexpr int frames = 5;
    const auto defs_at = [](LitTwin& twin, int frame) {
        twin.scene.set_time(frame / 60.0);
        std::vector<ViewportDef> defs{{twin.eye(at(0.05 * frame, 1.2, 3)), {0, 0}, {64, 48}},
                                      {twin.eye(at(1, 2, -5, {-10, 160 + frame, 0})), {70, 5}, {41, 30}}};
        defs[0].eye.camera.auto_exposure = true;
        defs[1].eye.camera.orthographic_height = 4;
        defs[1].eye.cut = frame == 2;
        return defs;
    };
    LitTwin twin;
    for (int frame = 0; frame < frames; ++frame)
        must(renderer().draw_viewports(twin.scene, defs_at(twin, frame),
                                       {.width = 120, .height = 48, .view_table = true}));
    const Image together = must(renderer().picture());
    const Layers layers = must(renderer().layers());
    const FrameStats stats = must(renderer().stats());
    EXPECT_EQ(part_of(together, {66, 20}, {1, 1}).rgba, (std::vector<std::uint8_t>{0, 0, 0, 255}));
    EXPECT_EQ(layers.depth[20 * 120 + 66], INFINITY);
    ASSERT_EQ(stats.view_table.size(), 4U);
    EXPECT_EQ(stats.view_table[2].pixels, 41U * 30);

    for (const std::size_t index : {0, 1}) {
        LitTwin own;
        ViewportDef def;
        for (int frame = 0; frame < frames; ++frame) {
            def = defs_at(own, frame)[index];
            must(renderer().draw(own.scene, def.eye, {.width = def.size.x, .height = def.size.y}));
        }
        EXPECT_LT(share_apart(must(renderer().picture()), part_of(together, def.corner, def.size), 1), 0.002) << index;
        EXPECT_EQ(must(renderer().layers()).depth[9 * def.size.x + 9],
                  layers.depth[(def.corner.y + 9) * 120 + def.corner.x + 9]);
    }
}

TEST(Viewports, ShareShadowPagesAndKeepEachOthersBeams) {
    LitTwin twin;
    const ObjectId annex = twin.space();
    twin.box(annex, at(0, 0, -3), dvec3(2));
    const ObjectId lamp = twin.light(annex, {}, {});
    const ViewportDef one{twin.eye(at(0, 1.2, 3)), {0, 0}, {80, 48}};
    const auto cost = [&](const std::vector<ViewportDef>& defs) {
        must(renderer().draw_viewports(twin.scene, defs, plain));
        return must(renderer().stats());
    };
    const FrameStats twice = cost({one, {one.eye, {80, 0}, one.size}});
    EXPECT_GT(twice.shadow_pages, 0U);
    EXPECT_EQ(twice.shadow_pages_drawn * 2, twice.shadow_pages);

    const std::vector<ViewportDef> in_annex{one, {{twin.scene.pose(lamp)}, {80, 0}, one.size}};
    cost(in_annex);
    EXPECT_EQ(cost(in_annex).shadow_pages_drawn, 0U);
    must(twin.scene.set_transform(lamp, at(0.1, 0, 0)));
    EXPECT_EQ(cost(in_annex).lights_updated, 1U);
}

TEST(Viewports, OneOnAScreenShowsInTheSameFrameWhereverItsImageIsATexture) {
    Stage stage;
    const auto feed = std::make_shared<Image>(Image{16, 8, std::vector<std::uint8_t>(std::size_t{16} * 8 * 4, 255)});
    Material monitor{.base_color = vec4(1), .unlit = true};
    monitor.texture(TextureSlot::base_color).image = feed;
    stage.scene.set_material("monitor", monitor);
    stage.with(stage.folder({}, at(0, 0, -2, {90, 0, 0})),
               Primitive{.shape = Shape::plane, .size = {2, 1, 1}, .material = "monitor"});
    // The other camera sees middle red in its upper left quarter, and black elsewhere.
    stage.glow("red", {0.18F, 0, 0, 1});
    const ObjectId studio = stage.folder(stage.space());
    stage.box(studio, at(-5, 5, -1), {10, 10, 1e-3}, "red");
    const ViewportDef defs[] = {{.size = {plain.width, plain.height}},
                                {.eye = {stage.scene.pose(studio)}, .screen = feed}};
    must(renderer().draw_viewports(stage.scene, defs, plain));
    const Image picture = must(renderer().picture());
    const Layers seen = must(renderer().layers());
    const std::size_t upper_left = pixel_of(seen, {-0.5, 0.25, -2});
    // The tone map takes 0.18 to 0.2.
    EXPECT_LT(glm::distance(seen.radiance[upper_left], vec3(0.2F, 0, 0)), 0.005);
    EXPECT_GT(color_at(picture, upper_left).r - color_at(picture, upper_left).g, 100);
    EXPECT_EQ(seen.radiance[pixel_of(seen, {0.5, 0.25, -2})], vec3(0));
    EXPECT_EQ(seen.radiance[pixel_of(seen, {-0.5, -0.25, -2})], vec3(0));
}

TEST(Viewports, AreRefusedWhenTheyDoNotFit) {
    const Stage stage;
    const auto code = [&](const std::vector<ViewportDef>& defs) {
        return renderer().draw_viewports(stage.scene, defs, plain).error().code;
    };
    EXPECT_EQ(code({}), "bad-value");
    EXPECT_EQ(code(std::vector<ViewportDef>(17, {.size = {1, 1}})), "bad-value");
    EXPECT_EQ(code({{.size = {0, 1}}}), "bad-value");
    EXPECT_EQ(code({{.corner = {UINT32_MAX, 0}, .size = {2, 1}}}), "bad-value");
    EXPECT_EQ(code({{.screen = std::make_shared<Image>()}}), "bad-value");
    must(renderer().draw_viewports(stage.scene, std::vector<ViewportDef>(16, {.size = {1, 1}}), plain));
    must(renderer().picture());
}

TEST(FirstPerson, AnAvatarShowsInAMirrorAndCastsItsShadowButIsHiddenFromItsOwnEye) {
    Stage stage;
    stage.box({}, at(0, -2, 0), {40, 1, 40});
    stage.light({}, at(0, 0, 0, {-30, 0, 0}), {.type = LightType::directional});
    stage.portal({}, at(0, 0, -8), {.width = 3, .height = 3, .mirror = true});
    const ObjectId body = stage.folder({});
    const ObjectId nose = stage.box(stage.with(stage.folder(body), RigidFrame{}), at(0, 0, -0.6), {1, 1, 0.2});
    const auto hops_of_nose = [&](const Layers& seen, std::size_t pixel) {
        return seen.object[pixel] == nose ? static_cast<int>(seen.hops[pixel]) : -1;
    };
    const ViewportDef defs[] = {{{.avatar = body}, {0, 0}, {160, 96}}, {{}, {0, 96}, {160, 96}}};
    must(renderer().draw_viewports(stage.scene, defs, {.width = 160, .height = 192, .plain = true}));
    const Layers both = must(renderer().layers());
    EXPECT_EQ(hops_of_nose(both, 48 * 160 + 80), 1);
    EXPECT_EQ(hops_of_nose(both, (96 + 48) * 160 + 80), 0);

    const Layers own = draw(stage.scene, {.avatar = body});
    const double shadow_z = -0.6 - 1.5 * std::sqrt(3);
    EXPECT_LT(own.radiance[pixel_of(own, {0, -1.5, shadow_z})].x,
              own.radiance[pixel_of(own, {1, -1.5, shadow_z})].x * 0.6);
    const Layers other = draw(stage.scene, {});
    EXPECT_EQ(hops_of_nose(other, centre_of(other)), 0);
    must(stage.scene.destroy(body));
    EXPECT_EQ(renderer().draw(stage.scene, {.avatar = body}, plain).error().code, "stale-id");
}

TEST(FirstPerson, AHeldThingNeverSinksIntoAWallOrVanishesAtAnOpening) {
    for (const bool compute_raster : {true, false}) {
        LitTwin twin;
        const ObjectId tool =
            twin.with(twin.folder({}), Primitive{.shape = Shape::sphere, .size = {0.2, 0.2, 0.8}, .material = "red"});
        RenderSettings settings = plain;
        settings.optimisations.compute_raster = compute_raster;
        const auto pixels_from = [&](const Transform& pose, bool held) {
            Eye eye = twin.eye(pose);
            if (held) eye.held = tool;
            must(twin.scene.set_runtime_pose(
                tool, {{eye.pose.space_from_local * to_matrix(at(0.2, -0.2, -0.8)), eye.pose.space}}));
            draw(twin.scene, eye, settings);
            return static_cast<double>(pixels_showing(draw(twin.scene, eye, settings), tool));
        };
        const double in_the_open = pixels_from(at(0, 1.6, 4), false);
        ASSERT_GT(in_the_open, 300);
        for (const Transform& pose : {at(2, 1.6, 0.3), at(0, 1.6, 0.2), at(0, 1.6, -0.2, {0, 180, 0})}) {
            EXPECT_NEAR(pixels_from(pose, true), in_the_open, 2);
            EXPECT_EQ(pixels_from(pose, false), 0);
        }
    }
}

TEST(FirstPerson, NeitherPieceOfABodyInAnOpeningGetsInItsEyesWay) {
    LitTwin twin;
    const ObjectId body = twin.folder({});
    const ObjectId head = twin.box(body, {}, dvec3(0.8), "shell");
    twin.scene.set_material("shell", {.double_sided = true});
    const ObjectId tool = twin.box(body, at(0.2, -0.2, -0.9), {0.1, 0.1, 0.6});
    must(twin.scene.set_runtime_pose(body, {.pose = {to_matrix(at(0, 1.5, 0.05))}, .straddles = twin.entry}));
    // The eye is first on the body's side, and then ahead of it.
    for (const double z : {0.1, -0.1}) {
        Eye eye = twin.eye(at(0, 1.5, z));
        EXPECT_EQ(pixels_showing(draw(twin.scene, eye), head), plain.width * plain.height) << z;
        eye.avatar = body;
        eye.held = tool;
        const Layers seen = draw(twin.scene, eye);
        EXPECT_EQ(pixels_showing(seen, head), 0U) << z;
        EXPECT_GT(pixels_showing(seen, tool), 100U) << z;
    }
}

TEST(Twins, AgreeInStereoWhileOneEyeIsThroughAndTheOtherIsNot) {
    std::vector<Image> pictures;
    int frames_apart = 0;
    for (const bool folded : {false, true}) {
        LitTwin twin(folded);
        StereoPair pair(0.3);
        bool crossed = false;
        for (std::size_t frame = 0; frame < 8; ++frame) {
            // Sideways through the door.
            const double z = 0.26 - 0.08 * static_cast<double>(frame);
            Eye head = twin.eye(at(0.3, 1.2, z, {-20, 70, 0}));
            if (folded && z < 0 && !std::exchange(crossed, true))
                head.crossed = (*twin.scene.topology())[twin.scene.topology()->find(twin.entry)].exit_from_entry;
            const auto [left, right] = pair.follow(twin.scene, head);
            frames_apart += left.pose.space != right.pose.space ? 1 : 0;
            const ViewportDef defs[] = {{left, {0, 0}, {80, 96}}, {right, {80, 0}, {80, 96}}};
            must(renderer().draw_viewports(twin.scene, defs, finished));
            if (folded)
                EXPECT_LT(share_apart(pictures[frame], must(renderer().picture()), 3), 0.004) << frame;
            else
                pictures.push_back(must(renderer().picture()));
        }
    }
    EXPECT_EQ(frames_apart, 4);
    EXPECT_GT(share_apart(part_of(pictures[0], {0, 0}, {80, 96}), part_of(pictures[0], {80, 0}, {80, 96}), 3), 0.05);
}

} // namespace
} // namespace fold::test
