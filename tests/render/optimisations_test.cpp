#include "stage.hpp"
#include "support/random.hpp"

#include <gtest/gtest.h>

#include <map>

namespace fold::test {
namespace {

/// Twin rooms full of balls and lamps, some of them moving.
struct Crowd : Twin {
    Crowd() : Twin(at(8, -20, 3, {15, 100, 40})) {
        Random random(1);
        for (int index = 0; index < 160; ++index) {
            const bool is_near = index % 4 == 0;
            const dvec3 position = dvec3(0, 1.5, is_near ? 3 : -3) + random.point(1) * dvec3(3.5, 1.4, 2.5);
            const ObjectId thing = folder(is_near ? near : far, {.position = position});
            if (index % 13 == 0)
                with(thing, Light{.intensity = 2, .range = 3, .shadows = index % 2 == 0});
            else
                with(thing,
                     Primitive{.shape = Shape::sphere, .size = dvec3(random.between(0.02, 0.3)), .material = "red"});
            if (index % 9 == 0) with(thing, Motion{.velocity = random.point(1)});
        }
    }
};

/// A walk with a cut in it, so that what a frame inherits from the one before is sometimes wrong.
std::vector<Layers> walk(const Optimisations& optimisations, FrameStats* last = nullptr) {
    Crowd crowd;
    std::vector<Layers> frames;
    for (const Transform& pose :
         {at(3, 1.5, 1), at(0, 1.2, 2), at(0.1, 1.2, 1.9), at(1, 1.4, 3, {0, 15, 0}), at(1, 1.4, 2.9, {0, 15, 0})}) {
        crowd.scene.set_time(0.1 * static_cast<double>(frames.size()));
        frames.push_back(draw(crowd.scene, crowd.eye(pose),
                              {.width = 128, .height = 80, .plain = true, .optimisations = optimisations}));
    }
    if (last != nullptr) *last = must(renderer().stats());
    return frames;
}

TEST(Optimisations, EachLeavesThePictureAsItWas) {
    FrameStats fast;
    const std::vector<Layers> expected = walk({}, &fast);
    using Switch = bool Optimisations::*;
    const std::pair<Switch, std::uint64_t FrameStats::*> switches[] = {
        {&Optimisations::frustum_culling, &FrameStats::occurrences},
        {&Optimisations::occlusion_culling, &FrameStats::triangles},
        {&Optimisations::route_culling, nullptr},
        {&Optimisations::small_triangle_culling, &FrameStats::triangles_rasterised},
        {&Optimisations::compute_raster, nullptr},
        {&Optimisations::light_culling, nullptr},
        {&Optimisations::shadow_cache, &FrameStats::shadow_pages_drawn}};
    int number = 0;
    for (const auto& [which, saved] : switches) {
        Optimisations optimisations;
        optimisations.*which = false;
        FrameStats slow;
        const std::vector<Layers> seen = walk(optimisations, &slow);
        for (std::size_t frame = 0; frame < seen.size(); ++frame)
            EXPECT_LT(compare(expected[frame], seen[frame]).worst(), 0.0005)
                << "switch " << number << ", frame " << frame;
        if (saved != nullptr) {
            EXPECT_LT(fast.*saved, slow.*saved) << "switch " << number;
        }
        ++number;
    }
}

TEST(Optimisations, LodsMoveAnOutlineByUnderAPixel) {
    Stage stage;
    const ObjectId ball = stage.with(stage.folder({}, at(0, 0, -4)), Primitive{.shape = Shape::sphere});
    RenderSettings settings{.width = 160, .height = 96, .anti_aliasing = false};
    const auto radius_and_triangles = [&] {
        const double area = static_cast<double>(pixels_showing(draw(stage.scene, {}, settings), ball));
        return std::pair(std::sqrt(area / glm::pi<double>()), must(renderer().stats()).triangles);
    };
    const auto coarse = radius_and_triangles();
    settings.optimisations.lods = false;
    const auto fine = radius_and_triangles();
    EXPECT_NEAR(coarse.first, fine.first, 0.75);
    EXPECT_LT(coarse.second * 3, fine.second);
}

TEST(Optimisations, AnOpeningBehindAWallDrawsAndShadowsNothingBeyondIt) {
    const auto cost = [](bool furnished) {
        Stage stage;
        stage.box({}, at(0, 0, -2), {20, 20, 0.1});
        const ObjectId room = stage.space();
        stage.portal({}, at(0, 0, -4), {.link = "hidden"});
        stage.portal(room, at(0, 0, -4, {0, 180, 0}), {.link = "hidden"});
        if (furnished) {
            stage.box(room, at(0, 0, -8), dvec3(2));
            stage.light(room, at(0, 0, -6), {.range = 1.5});
        }
        draw(stage.scene, {});
        draw(stage.scene, {});
        const FrameStats stats = must(renderer().stats());
        return std::pair(stats.occurrences, stats.shadow_pages);
    };
    EXPECT_EQ(cost(true), cost(false));
}

TEST(Blending, TakesManyLayersInTrueOrderWhateverTheOrderOfTheObjects) {
    constexpr std::array colors{vec4(1, 0, 0, 0.3F), vec4(0, 1, 0, 0.2F), vec4(0, 0, 1, 0.4F), vec4(1, 1, 0, 0.1F)};
    constexpr std::size_t adding = 3;
    Random random(4);
    for (const int layers : {1, 2, 3, 5, 8, 13, 200}) {
        Stage stage;
        for (std::size_t kind = 0; kind < colors.size(); ++kind) {
            const AlphaMode mode = kind == adding ? AlphaMode::add : AlphaMode::blend;
            stage.scene.set_material(std::to_string(kind),
                                     {.base_color = colors[kind], .alpha_mode = mode, .unlit = true});
        }
        std::map<double, std::size_t> by_z;
        for (int layer = 0; layer < layers; ++layer) {
            const double z = -random.between(1, 9);
            by_z[z] = layer == 0 ? adding : random.below(colors.size());
            stage.box({}, at(0.3, 0.1, z), {40, 40, 1e-5}, std::to_string(by_z[z]));
        }
        vec3 expected(0);
        for (const auto& [z, kind] : by_z)
            expected = expected * (kind == adding ? 1 : 1 - colors[kind].a) + vec3(colors[kind]) * colors[kind].a;
        for (const vec3& radiance : draw(stage.scene, {}, {.width = 4, .height = 4, .plain = true}).radiance)
            EXPECT_LT(glm::distance(radiance, expected), 0.004) << layers;
    }
}

TEST(Lists, GrowSoThatAFirstFrameLosesNothing) {
    Stage stage;
    stage.glow("pane", vec4(1, 1, 1, 0.5F));
    constexpr int columns = 200;
    constexpr int rows = 120;
    // One box fills each pixel, and three panes cover them all.
    const double pixel = 2 / std::sqrt(3) / rows;
    for (int y = 0; y < rows; ++y)
        for (int x = 0; x < columns; ++x)
            stage.box({}, at((x + 0.5 - columns / 2.0) * pixel, (y + 0.5 - rows / 2.0) * pixel, -1),
                      {pixel, pixel, 1e-6});
    for (const double z : {-0.3, -0.5, -0.7}) stage.box({}, at(0, 0, z), {9, 9, 0.01}, "pane");
    Renderer fresh = make_renderer();
    must(fresh.draw(stage.scene, {}, {.width = columns, .height = rows, .plain = true}));
    Layers seen = must(fresh.layers());
    std::sort(seen.object.begin(), seen.object.end());
    EXPECT_EQ(std::unique(seen.object.begin(), seen.object.end()) - seen.object.begin(), columns * rows);
    EXPECT_EQ(std::count(seen.radiance.begin(), seen.radiance.end(), vec3(0.875F)), columns * rows);
}

} // namespace
} // namespace fold::test
