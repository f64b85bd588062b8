#include "pictures.hpp"

#include <foldspace/render/cameras.hpp>
#include <gtest/gtest.h>

namespace fold::test {
namespace {

constexpr RenderSettings tiny{.width = 16, .height = 16, .plain = true};

/// What a uniform radiance looks like, in the frame that follows the last.
struct Backdrop : Stage {
    glm::ivec3 shown(vec3 radiance, const Eye& eye = {}, const RenderSettings& settings = tiny) {
        scene.set_root_environment({.background = radiance});
        return color_at(photograph(scene, eye, settings), 0);
    }
};

TEST(Exposure, IsLoweredForLampsInRealCandelaWhereNoAuthorCouldSetIt) {
    for (const bool has_camera : {false, true}) {
        const auto look = [&](double candela) {
            Model model = *make_model(primitive_mesh(Shape::box));
            model.nodes.push_back({.model_from_node = to_matrix(at(0, 1, 5))});
            model.nodes.push_back({.model_from_node = to_matrix(at(0, 0, 2))});
            model.lights.push_back({1, {.intensity = candela}});
            if (has_camera) model.cameras.push_back({2, {}});
            Stage stage;
            stage.with(stage.folder({}), ModelInstance{.model = std::make_shared<const Model>(std::move(model))});
            const Eye eye = must(choose_eye(stage.scene, "", 1));
            return std::pair(eye.camera.exposure, color_at(photograph(stage.scene, eye, tiny), 8 * 16 + 8).g);
        };
        const auto [exposure, shown] = look(54351);
        EXPECT_LT(exposure, 0.01);
        EXPECT_NEAR(shown, 195, 25);
        EXPECT_EQ(look(100).first, 1);
    }
}

TEST(Exposure, LeavesTheDefaultBackgroundADarkGreyWhenItIsFittedToBrightLamps) {
    Backdrop backdrop;
    backdrop.box({}, {}, dvec3(1));
    // It lights only the top, which is a small part of what is seen.
    backdrop.light({}, at(0, 5, 0), {.intensity = 54351});
    const Eye eye = framing_eye(backdrop.scene, 1);
    EXPECT_LT(eye.camera.exposure, 0.01);
    EXPECT_NEAR(backdrop.shown(Environment{}.background, eye).g, 55, 15);
    EXPECT_LT(backdrop.shown(vec3(0), eye).g, 2);
}

TEST(ToneMap, RisesFromBlackThroughMiddleGreyToWhite) {
    Backdrop backdrop;
    EXPECT_EQ(backdrop.shown(vec3(0)), glm::ivec3(0));
    EXPECT_NEAR(backdrop.shown(vec3(0.18F)).g, 124, 1);
    EXPECT_EQ(backdrop.shown(vec3(1e9F)), glm::ivec3(255));
    int last = 0;
    for (int stop = -7; stop <= 4; ++stop) {
        const glm::ivec3 color = backdrop.shown(vec3(std::exp2(static_cast<float>(stop))));
        EXPECT_GT(color.g, last) << stop;
        EXPECT_EQ(color, glm::ivec3(color.g));
        last = color.g;
    }
    EXPECT_LT(last, 255);
}

TEST(ToneMap, KeepsHueAsAColourBurnsOutToWhite) {
    Backdrop backdrop;
    const auto hue = [&](float strength) {
        const vec3 color = backdrop.shown(vec3(1, 0.3F, 0.02F) * strength);
        return (color.g - color.b) / (color.r - color.b);
    };
    for (const float strength : {0.1F, 2.0F, 8.0F}) EXPECT_NEAR(hue(strength), hue(0.5F), 0.02) << strength;
    EXPECT_LT(backdrop.shown({0, 0, 1}).r, 2);
    EXPECT_GT(backdrop.shown({0, 0, 500}).r, 245);
}

TEST(ToneMap, DithersByOneLevelUnlessPlain) {
    Backdrop backdrop;
    for (const bool is_plain : {false, true}) {
        backdrop.shown(vec3(0.18F), {.cut = true}, {.width = 32, .height = 32, .plain = is_plain});
        const Image picture = must(renderer().picture());
        int low = 255;
        int high = 0;
        for (std::size_t pixel = 0; pixel < picture.rgba.size() / 4; ++pixel) {
            low = std::min(low, color_at(picture, pixel).g);
            high = std::max(high, color_at(picture, pixel).g);
        }
        EXPECT_EQ(high - low, is_plain ? 0 : 1);
    }
}

TEST(Exposure, MultipliesThePictureAndNotTheRadiance) {
    Backdrop backdrop;
    const glm::ivec3 expected = backdrop.shown(vec3(0.5F));
    EXPECT_EQ(backdrop.shown(vec3(0.125F), {.camera = {.exposure = 4}}), expected);
    EXPECT_EQ(must(renderer().layers()).radiance[0], vec3(0.125F));
}

TEST(Exposure, AdaptsAtOnceOnACut) {
    Backdrop backdrop;
    for (const float radiance : {0.001F, 0.3F, 5000.0F})
        EXPECT_NEAR(backdrop.shown(vec3(radiance), {.camera = {.auto_exposure = true}, .cut = true}).g, 124, 1);
    const int brighter = backdrop.shown(vec3(0.36F)).g;
    EXPECT_NEAR(backdrop.shown(vec3(70), {.camera = {.exposure = 2, .auto_exposure = true}}).g, brighter, 3);
}

TEST(Exposure, AdaptsByTimeAndNotByFrames) {
    const Eye eye{.camera = {.auto_exposure = true}};
    const auto after = [&](double seconds, int frames) {
        Backdrop backdrop;
        backdrop.shown(vec3(0.1F), eye);
        RenderSettings settings = tiny;
        settings.frame_seconds = seconds / frames;
        for (int frame = 0; frame < frames; ++frame) backdrop.shown(vec3(1), eye, settings);
        must(renderer().refine(2));
        return color_at(must(renderer().picture()), 0).g;
    };
    EXPECT_GT(after(0.2, 1), 160);
    EXPECT_NEAR(after(0.2, 8), after(0.2, 1), 1);
    EXPECT_NEAR(after(5, 2), 124, 1);
}

TEST(Exposure, IgnoresAnEmptyBlackBackground) {
    Stage stage;
    const Eye eye{.camera = {.auto_exposure = true}, .cut = true};
    EXPECT_EQ(color_at(photograph(stage.scene, eye, tiny), 0), glm::ivec3(0));
    stage.glow("dim", {0.01F, 0.01F, 0.01F, 1});
    stage.box({}, at(0, 0, -3), dvec3(1), "dim");
    EXPECT_NEAR(color_at(photograph(stage.scene, eye, plain), 48 * 160 + 80).g, 124, 5);
}

TEST(Bloom, GlowsRoundALampUnlessOffOrPlain) {
    Stage stage;
    stage.glow("lamp", {50, 50, 50, 1});
    stage.box({}, at(0, 0, -3), dvec3(0.3), "lamp");
    const auto aside = [](const Image& picture, int pixels) { return color_at(picture, 48 * 160 + 80 + pixels).g; };
    const Image picture = photograph(stage.scene, {}, unjittered);
    EXPECT_GT(aside(picture, 8), aside(picture, 16));
    EXPECT_GT(aside(picture, 16), aside(picture, 60) + 5);
    EXPECT_NEAR(aside(picture, 12), aside(picture, -13), 2);
    EXPECT_EQ(count_between(must(renderer().layers()), 0, 49), 0);
    EXPECT_EQ(aside(photograph(stage.scene, {.camera = {.bloom = 0}}, unjittered), 8), 0);
    EXPECT_EQ(aside(photograph(stage.scene, {}, plain), 8), 0);
}

TEST(Bloom, AddsNoLightAtAnySize) {
    Backdrop backdrop;
    const Eye eye{.camera = {.auto_exposure = true, .bloom = 1, .aperture = 0.5, .motion_blur = 1}};
    for (const uvec2 size : {uvec2(1, 1), uvec2(3, 200), uvec2(131, 7)})
        EXPECT_NEAR(backdrop.shown(vec3(0.5F), eye, {.width = size.x, .height = size.y}).g, 124, 1) << size.x;
}

} // namespace
} // namespace fold::test
