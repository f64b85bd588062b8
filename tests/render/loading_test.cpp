#include "stage.hpp"

#include "core/files.hpp"
#include "render/common/recipes.hpp"
#include "render/world/compression.hpp"
#include "support/scratch_folder.hpp"

#include <foldspace/assets/library.hpp>

#include <gtest/gtest.h>

#include <set>
#include <thread>

namespace fold::test {
namespace {

/// Smooth waves of colour, with a sharp line down the middle.
std::shared_ptr<const Image> waves(uvec2 size, bool translucent = false) {
    Image image{size.x, size.y};
    for (std::uint32_t y = 0; y < size.y; ++y) {
        for (std::uint32_t x = 0; x < size.x; ++x) {
            const vec2 tilt = 0.4F * vec2(std::sin(x * 0.05), std::cos(y * 0.04)) * (x > size.x / 2 ? 1.0F : -1.0F);
            const vec4 texel(vec3(tilt, std::sqrt(1 - glm::dot(tilt, tilt))) * 0.5F + 0.5F,
                             translucent ? tilt.x + 0.5F : 1);
            for (int channel = 0; channel < 4; ++channel)
                image.rgba.push_back(static_cast<std::uint8_t>(std::lround(texel[channel] * 255)));
        }
    }
    return std::make_shared<const Image>(std::move(image));
}

Material wavy(uvec2 size) {
    Material material{.alpha_mode = AlphaMode::blend};
    material.texture(TextureSlot::base_color).image = waves(size, true);
    material.texture(TextureSlot::normal).image = material.texture(TextureSlot::metallic_roughness).image = waves(size);
    return material;
}

/// The mean, as a share of the first picture's mean.
double radiance_apart(const Layers& one, const Layers& other) {
    double apart = 0;
    double total = 0;
    for (std::size_t pixel = 0; pixel < one.radiance.size(); ++pixel) {
        apart += glm::length(one.radiance[pixel] - other.radiance[pixel]);
        total += glm::length(one.radiance[pixel]);
    }
    return apart / total;
}

constexpr RenderSettings one_sample{.width = 160, .height = 96, .anti_aliasing = false, .ambient_occlusion = false};

/// The picture with compression and without, and how many more bytes the second takes.
struct Compared {
    Layers compressed;
    Layers exact;
    double bytes_saved = 0;
};

Compared compare_compression(const Scene& scene, RenderSettings settings) {
    const auto settled = [&](bool compression) {
        settings.optimisations.texture_compression = compression;
        for (int frame = 0; frame < 3; ++frame) draw(scene, {}, settings);
        Layers layers = draw(scene, {}, settings);
        return std::pair(std::move(layers), static_cast<double>(must(renderer().stats()).video_memory_bytes));
    };
    auto [exact, more] = settled(false);
    auto [compressed, fewer] = settled(true);
    return {std::move(compressed), std::move(exact), more - fewer};
}

TEST(Compression, SavesMostOfATexturesMemoryChangesItLittleAndLeavesPlainPicturesExact) {
    const uvec2 size(501, 322);
    Stage stage;
    stage.scene.set_material("wavy", wavy(size));
    stage.box({}, at(0, 0, -3, {20, 30, 0}), dvec3(2), "wavy");
    stage.light({}, at(2, 2, 0), {.intensity = 20, .shadows = false});
    const Compared usual = compare_compression(stage.scene, one_sample);
    EXPECT_GT(radiance_apart(usual.exact, usual.compressed), 0);
    EXPECT_LT(radiance_apart(usual.exact, usual.compressed), 0.06);
    EXPECT_GT(usual.bytes_saved, 0.5 * 3 * 4 * size.x * size.y);
    const Compared exact = compare_compression(stage.scene, plain);
    EXPECT_EQ(exact.compressed.radiance, exact.exact.radiance);
}

TEST(Compression, DoesTheSameForALargeSky) {
    const std::shared_ptr<const Image> colors = waves({1202, 601});
    HdrImage sky{colors->width, colors->height};
    for (std::size_t byte = 0; byte < colors->rgba.size(); byte += 4)
        sky.pixels.push_back(
            glm::exp2(vec3(colors->rgba[byte], colors->rgba[byte + 1], colors->rgba[byte + 2]) / 40.0F));
    Stage stage;
    stage.scene.set_root_environment({.sky = Sky{.image = std::make_shared<const HdrImage>(std::move(sky))}});
    const Compared usual = compare_compression(stage.scene, one_sample);
    EXPECT_GT(radiance_apart(usual.exact, usual.compressed), 0);
    EXPECT_LT(radiance_apart(usual.exact, usual.compressed), 0.025);
    EXPECT_GT(usual.bytes_saved, 1.5e6);
    const Compared exact = compare_compression(stage.scene, plain);
    EXPECT_EQ(exact.compressed.radiance, exact.exact.radiance);
}

TEST(Compression, DrawsTheSameFromALibraryThatKeepsNoPixels) {
    const ScratchFolder folder;
    must(save_png(folder.path() / "waves.png", *waves({300, 300})));
    const auto picture = [&](bool keeps_pixels, const RenderSettings& settings) {
        Material material{.unlit = true};
        const auto image = must(AssetLibrary(keeps_pixels).image(folder.path() / "waves.png"));
        EXPECT_EQ(image->rgba.empty(), !keeps_pixels);
        material.texture(TextureSlot::base_color).image = image;
        Stage stage;
        stage.scene.set_material("waves", material);
        stage.box({}, at(0, 0, -3), dvec3(2), "waves");
        must(renderer().draw(stage.scene, {}, settings));
        return must(renderer().screenshot({{.max = vec2(30), .image = image}})).rgba;
    };
    EXPECT_EQ(picture(false, plain), picture(true, plain));
    EXPECT_EQ(picture(false, one_sample), picture(true, one_sample));
}

TEST(Compression, DrawsTheSameSkyFromALibraryThatKeepsNoPixels) {
    const ScratchFolder folder;
    must(save_png(folder.path() / "waves.png", *waves({400, 200})));
    const auto radiance = [&](bool keeps_pixels) {
        const auto image = must(AssetLibrary(keeps_pixels).hdr_image(folder.path() / "waves.png"));
        EXPECT_EQ(image->pixels.empty(), !keeps_pixels);
        Stage stage;
        stage.scene.set_root_environment({.sky = Sky{.image = image}});
        return draw(stage.scene, {}, plain).radiance;
    };
    EXPECT_EQ(radiance(false), radiance(true));
}

TEST(Live, LargeTexturesAndSkiesArriveAMebibyteAFrameAndThenLookAsTheyWouldAtOnce) {
    HdrImage sky{1301, 650};
    for (std::uint32_t pixel = 0; pixel < sky.width * sky.height; ++pixel)
        sky.pixels.emplace_back(pixel % sky.width / 900.0, pixel / 5e5, 0.3);
    Stage stage;
    stage.scene.set_root_environment({.sky = Sky{.image = std::make_shared<const HdrImage>(std::move(sky))}});
    Material material{.unlit = true};
    material.texture(TextureSlot::base_color).image = waves({1001, 1203}, true);
    stage.scene.set_material("waves", material);
    stage.box({}, at(0, 0, -3, {20, 30, 0}), dvec3(2), "waves");
    for (RenderSettings settings : {plain, one_sample}) {
        const Layers at_once = draw(stage.scene, {}, settings);
        draw(Scene(), {}, settings);
        settings.live = true;
        int frames_that_sent = 0;
        for (FrameStats stats{.assets_pending = 1}; stats.assets_pending > 0;) {
            must(renderer().draw(stage.scene, {}, settings));
            stats = must(renderer().stats());
            EXPECT_LT(stats.image_upload_bytes, 1.01 * (1 << 20));
            frames_that_sent += stats.image_upload_bytes > 0 ? 1 : 0;
            std::this_thread::sleep_for(std::chrono::milliseconds(20));
        }
        EXPECT_GE(frames_that_sent, settings.plain ? 9 : 4);
        EXPECT_EQ(must(renderer().layers()).radiance, at_once.radiance);
    }
}

TEST(Compression, ReadsItsCacheAndMendsADamagedOne) {
    const std::filesystem::path usual_cache = cache_folder().parent_path();
    const ScratchFolder folder;
    ::setenv("XDG_CACHE_HOME", folder.path().c_str(), 1);
    const auto compressed = [image = waves({70, 33})] {
        return render::compress(*image, render::Content::color).bytes;
    };
    const std::string first = compressed();
    const std::filesystem::path file = *std::filesystem::directory_iterator(cache_folder() / "textures");
    const auto long_ago = last_write_time(file) - std::chrono::hours(1);
    last_write_time(file, long_ago);
    EXPECT_EQ(compressed(), first);
    EXPECT_EQ(last_write_time(file), long_ago);
    for (const std::size_t length : {std::size_t{5}, std::size_t{file_size(file)}}) {
        must(write_file(file, std::string(length, 'x')));
        EXPECT_EQ(compressed(), first);
    }
    ::setenv("XDG_CACHE_HOME", usual_cache.c_str(), 1);
}

TEST(Compression, SparesAnImageThatBecomesAScreen) {
    Stage stage;
    stage.glow("red", {1, 0, 0, 1});
    Material monitor{.unlit = true};
    const auto feed = monitor.texture(TextureSlot::base_color).image = waves({256, 256});
    stage.scene.set_material("monitor", monitor);
    stage.box({}, at(0, 0, -3), dvec3(2), "monitor");
    stage.box({}, at(0, 0, 3), {50, 50, 1}, "red");
    const Layers before = draw(stage.scene, {}, one_sample);
    EXPECT_GT(before.radiance[centre_of(before)].b, 0.5);
    const std::array<ViewportDef, 2> viewports{
        {{.size = {160, 96}}, {.eye = eye_at(at(0, 0, 0, {0, 180, 0})), .screen = feed}}};
    must(renderer().draw_viewports(stage.scene, viewports, one_sample));
    EXPECT_LT(must(renderer().layers()).radiance[centre_of(before)].b, 0.05);
}

TEST(Recipes, NameEveryShader) {
    std::set<std::string> named;
    for (const auto recipes :
         {render::scene_recipes(), render::picture_recipes(), render::ray_recipes(), render::path_recipes()})
        for (const render::Recipe& recipe : recipes) named.insert({recipe.shader, recipe.fragment});
    for (const auto& entry : std::filesystem::recursive_directory_iterator("src/render")) {
        const std::filesystem::path ending = entry.path().extension();
        if (ending != ".comp" && ending != ".vert" && ending != ".frag") continue;
        EXPECT_TRUE(named.contains(relative(entry.path(), "src/render"))) << entry.path() << " is not in recipes.cpp";
    }
}

/// A flat square of many vertices, facing +Z.
std::shared_ptr<const Model> fine_sheet(std::uint32_t side) {
    std::vector<Vertex> vertices;
    std::vector<std::uint32_t> indices;
    for (std::uint32_t index = 0; index < side * side; ++index) {
        const uvec2 place(index % side, index / side);
        vertices.push_back({.position = vec3(vec2(place) / static_cast<float>(side) - 0.5F, 0), .normal = {0, 0, 1}});
        if (place.x + 1 < side && place.y + 1 < side)
            indices.insert(indices.end(), {index, index + 1, index + side, index + 1, index + side + 1, index + side});
    }
    return make_model(must(make_mesh(std::move(vertices), std::move(indices), Derive::smooth_normals_and_tangents)));
}

TEST(Live, APreparedGameCompilesNothingInAFrameAndNewAssetsArriveLaterAsTheyWouldAtOnce) {
    Twin twin(at(40, -7, 12, {20, 70, -35}));
    const Eye eye = twin.eye(at(0, 1, 2));
    RenderSettings live = one_sample;
    live.live = true;
    Renderer game = make_renderer();
    int steps = 0;
    for (double done = 0; done < 1; ++steps) {
        done = must(game.prepare(twin.scene, live));
        std::this_thread::sleep_for(std::chrono::milliseconds(20));
    }
    EXPECT_GT(steps, 1);
    const auto frame = [&] {
        must(game.draw(twin.scene, eye, live));
        const FrameStats stats = must(game.stats());
        EXPECT_EQ(stats.pipelines_compiled, 0U);
        return stats.assets_pending;
    };
    EXPECT_EQ(frame(), 0U);

    Material fancy = wavy({256, 256});
    fancy.alpha_mode = AlphaMode::mask;
    fancy.graph = must(AssetLibrary().graph(
        R"({"nodes": [{"id": "where", "type": "object_position"}], "outputs": {"emissive": "where"}})", "."));
    twin.scene.set_material("fancy", fancy);
    const ObjectId box = twin.box(twin.far, at(-0.4, 1, -1), dvec3(0.5), "fancy");
    const ObjectId sheet = twin.with(twin.folder(twin.far, at(0.4, 1, -0.5)), ModelInstance{.model = fine_sheet(200)});
    EXPECT_EQ(frame(), 2U);
    const Layers at_first = must(game.layers());
    EXPECT_GT(pixels_showing(at_first, box), 20U);
    EXPECT_EQ(pixels_showing(at_first, sheet), 0U);

    while (frame() > 0) std::this_thread::sleep_for(std::chrono::milliseconds(50));
    const Layers at_last = must(game.layers());
    EXPECT_GT(pixels_showing(at_last, sheet), 20U);
    EXPECT_LT(radiance_apart(at_last, draw(twin.scene, eye, one_sample)), 1e-3);
}

} // namespace
} // namespace fold::test
