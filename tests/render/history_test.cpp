#include "pictures.hpp"

#include <gtest/gtest.h>

#include <functional>
#include <utility>

namespace fold::test {
namespace {

/// A white card before nothing.
struct Card : Stage {
    explicit Card(const Transform& transform = at(0, 0, -3, {0, 0, 17})) {
        glow("white", vec4(1));
        card = box({}, transform, {1.5, 1.5, 1e-3}, "white");
    }
    ObjectId card;
};

/// The mean error in green against a plain picture of the same instant, eight times as large each way.
double error_of(const Layers& layers, const Scene& scene) {
    const Layers fine = draw(scene, {}, {.width = layers.width * 8, .height = layers.height * 8, .plain = true});
    std::vector<double> errors;
    for (const vec3& radiance : layers.radiance) errors.push_back(radiance.g);
    for (std::size_t pixel = 0; pixel < fine.radiance.size(); ++pixel)
        errors[pixel / fine.width / 8 * layers.width + pixel % fine.width / 8] -= fine.radiance[pixel].g / 64;
    double sum = 0;
    for (const double error : errors) sum += std::abs(error);
    return sum / static_cast<double>(errors.size());
}

constexpr RenderSettings small{.width = 48, .height = 32, .ambient_occlusion = false};

TEST(AntiAliasing, AStillConvergesOnEachPixelsCoverage) {
    const Card stage;
    const Layers first = draw(stage.scene, {}, small);
    must(renderer().refine(31));
    const Layers still = must(renderer().layers());
    EXPECT_EQ(count_between(first, 0, 1), 0);
    EXPECT_LT(error_of(still, stage.scene), error_of(first, stage.scene) / 6);
}

TEST(AntiAliasing, ALongMeanDoesNotDrift) {
    Stage stage;
    stage.glow("one", {0.7F, 0.7F, 0.7F, 1});
    stage.scene.set_root_environment({.background = vec3(0.9F)});
    stage.box({}, at(-50, 0, -3), {100, 100, 1e-3}, "one");
    must(renderer().draw(stage.scene, {}, {.width = 1, .height = 8, .ambient_occlusion = false}));
    must(renderer().refine(199));
    EXPECT_NEAR(total_green(must(renderer().layers())) / 8, 0.8, 0.004);
}

TEST(AntiAliasing, SmoothsAMovingEdge) {
    Card stage;
    stage.with(stage.card, Motion{{1.3, 0.4, 0}, {0, 0, 20}});
    for (int frame = -20; frame < 0; ++frame) {
        stage.scene.set_time(frame / 60.0);
        must(renderer().draw(stage.scene, {}, small));
    }
    stage.scene.set_time(0);
    const Layers moving = draw(stage.scene, {}, small);
    const Layers fresh = draw(stage.scene, {.cut = true}, small);
    EXPECT_GT(count_between(moving, 0.1F, 0.9F), 30);
    EXPECT_EQ(count_between(fresh, 0, 1), 0);
    EXPECT_NEAR(total_green(moving) / total_green(fresh), 1, 0.08);
}

TEST(AntiAliasing, LeavesNoGhostOnWhatIsRevealed) {
    // The stripes span the card's colour everywhere, so colour alone could not tell that the history is stale.
    const auto revealed = [](bool with_card) {
        Card stage(at(0, 0, with_card ? -2 : 2));
        stage.with(stage.card, Motion{{20, 0, 0}});
        for (int stripe = -20; stripe <= 20; ++stripe)
            stage.box({}, at(0, stripe * 0.36, -5), {20, 0.18, 1e-3}, "white");
        for (int frame = -8; frame < 0; ++frame) {
            stage.scene.set_time(frame / 60.0);
            must(renderer().draw(stage.scene, {}, small));
        }
        stage.scene.set_time(0);
        const Layers layers = draw(stage.scene, {}, small);
        double sum = 0;
        for (int y = 10; y < 22; ++y)
            for (int x = 4; x < 11; ++x) sum += layers.radiance[y * small.width + x].g;
        return sum / (12 * 7);
    };
    // Half-covered pixels read from 0.4, once blended in compressed brightness, to 0.5. A ghost of the card reads more.
    EXPECT_NEAR(revealed(true), revealed(false), 0.1);
}

/// A pole 1.6 pixels wide, before a wall of stripes that are as thin. Their colours span the pole's in every pixel.
struct Pole : Stage {
    static constexpr double depth = 3;
    const double pixel = depth / focal_length(small.height);
    ObjectId pole;

    explicit Pole(bool striped) {
        glow("pole", {0, 0.5F, 0, 1});
        glow("stripe", {0, 0.6F, 0, 1});
        pole = box({}, at(0.3 * pixel, 0, -depth), {1.6 * pixel, 20, 1e-3}, "pole");
        for (int stripe = -6; striped && stripe <= 6; ++stripe)
            box({}, at(0, stripe * 3 * pixel, -depth - 0.01), {20, pixel, 1e-3}, "stripe");
    }

    /// Draws some frames, and returns the last one's green along the pole, in the rows between the stripes.
    double green_after(int frames) {
        for (int frame = 1; frame < frames; ++frame) must(renderer().draw(scene, {}, small));
        const Layers layers = draw(scene, {}, small);
        double sum = 0;
        for (std::size_t row = 2; row < small.height; row += 3)
            sum += layers.radiance[row * small.width + small.width / 2].g;
        return sum;
    }
};

TEST(AntiAliasing, AThinThingThatAppearsGoesMovesOrChangesColourShowsItAtOnce) {
    struct Change {
        const char* name;
        int frames; ///< A change that is no edit needs a second sample to agree.
        std::function<void(Pole&, bool)> set;
    };
    const Change changes[] = {
        {"shown", 1, [](Pole& stage, bool on) { must(stage.scene.set_visible(stage.pole, on)); }},
        {"painted", 1,
         [](Pole& stage, bool on) {
             stage.glow("pole", {0, on ? 0.5F : 0.1F, 0, 1});
         }},
        {"glazed", 1,
         [](Pole& stage, bool on) {
             stage.glow("pole", {0, 0.5F, 0, on ? 0.9F : 0.1F});
         }},
        {"moved", 2, [](Pole& stage, bool on) {
             must(stage.scene.set_transform(stage.pole, at((on ? 0.3 : 7.3) * stage.pixel, 0, -Pole::depth)));
         }}};
    for (const Change& change : changes) {
        for (const bool striped : {false, true}) {
            Pole stage(striped);
            change.set(stage, false);
            double before = stage.green_after(20);
            for (const bool on : {true, false}) {
                change.set(stage, on);
                const double soon = stage.green_after(change.frames);
                const double settled = stage.green_after(30);
                ASSERT_GT(std::abs(settled - before), 2) << change.name;
                EXPECT_GT((soon - before) / (settled - before), 0.7)
                    << change.name << (on ? " on" : " off") << (striped ? " before stripes" : "");
                before = settled;
            }
        }
    }
}

TEST(AntiAliasing, WhatStandsStillDoesNotFlashWhileOtherThingsAreEdited) {
    Card stage;
    for (int wire = 0; wire < 4; ++wire)
        stage.box({}, at(1.1 + 0.3 * wire, 0, -3, {0, 0, wire * 2.0}), {0.02 + 0.04 * wire, 9, 1e-3}, "white");
    must(renderer().draw(stage.scene, {}, small));
    must(renderer().refine(31));
    const Layers coverage = must(renderer().layers());
    for (int frame = 0; frame < 12; ++frame) must(renderer().draw(stage.scene, {.cut = frame == 0}, small));
    int flashes = 0;
    for (int frame = 0; frame < 32; ++frame) {
        stage.box({}, at(0, 0, 5), dvec3(0.1));
        const Layers next = draw(stage.scene, {}, small);
        for (std::size_t pixel = 0; pixel < next.radiance.size(); ++pixel)
            flashes += next.radiance[pixel].g - coverage.radiance[pixel].g > 0.3F ? 1 : 0;
    }
    EXPECT_EQ(flashes, 0);
}

TEST(AntiAliasing, AFrameThatIsDrawnAgainCountsOnce) {
    // So many fragments overflow a new scene's lists. The second time round they fit.
    Stage stage;
    stage.glow("veil", {1, 1, 1, 0.02F});
    const ObjectId veils = stage.folder({});
    for (int veil = 0; veil < 60; ++veil)
        stage.box(veils, at(0, 0, -1 - veil * 0.01, {0, 0, 10}), {1.6, 1, 1e-3}, "veil");
    std::vector<Layers> runs;
    for (int run = 0; run < 2; ++run) {
        must(stage.scene.set_transform(veils, at(0, 0, -30)));
        draw(stage.scene, {.cut = true}, finished);
        must(stage.scene.set_transform(veils, {}));
        runs.push_back(draw(stage.scene, {}, finished));
    }
    EXPECT_TRUE(runs[0].radiance == runs[1].radiance);
}

TEST(DepthOfField, BlursByTheLensAndKeepsTheLight) {
    const Card stage(at(0, 0, -3));
    const auto through = [&](double aperture, double focus, const RenderSettings& settings = unjittered) {
        return draw(stage.scene, {.camera = {.aperture = aperture, .focus_distance = focus}}, settings);
    };
    const Layers sharp = through(0, 1.5);
    EXPECT_EQ(count_between(through(0.3, 3), 0.01F, 0.99F), 0);
    EXPECT_EQ(count_between(through(0.3, 1.5, plain), 0.01F, 0.99F), 0);
    // Out of focus by 1/3 either way, the disc is 8.3 pixels across, and the card's edge is 166 long.
    const Layers blurred = through(0.3, 1e9);
    EXPECT_NEAR(count_between(blurred, 0.02F, 0.98F), 8.3 * 166, 400);
    EXPECT_NEAR(total_green(blurred) / total_green(sharp), 1, 0.05);
}

TEST(DepthOfField, ABlurredBackgroundDoesNotCoverWhatIsSharp) {
    Card stage;
    stage.scene.set_root_environment({.background = vec3(5)});
    const Layers layers = draw(stage.scene, {.camera = {.aperture = 0.3, .focus_distance = 3}}, unjittered);
    EXPECT_EQ(count_between(layers, 0.99F, 1.01F), pixels_showing(layers, stage.card));
    EXPECT_EQ(count_between(layers, 1.01F, 4.95F), 0);
}

TEST(MotionBlur, StreaksAlongTheMotionForAsLongAsTheShutterIsOpen) {
    Card stage(at(0, 0, -3));
    stage.with(stage.card, Motion{{30, 0, 0}});
    const auto open_for = [&](double share, const RenderSettings& settings = unjittered) {
        return draw_at(stage.scene, 0, {.camera = {.motion_blur = share}}, settings);
    };
    const Layers sharp = open_for(0);
    EXPECT_EQ(count_between(sharp, 0, 1), 0);
    EXPECT_EQ(count_between(open_for(1, plain), 0, 1), 0);
    // It moves 13.9 pixels a frame, and has two edges of 42 across its motion.
    for (const double share : {0.5, 1.0}) {
        const Layers blurred = open_for(share);
        EXPECT_NEAR(count_between(blurred, 0.02F, 0.98F), 13.9 * share * 84, 130) << share;
        EXPECT_NEAR(total_green(blurred) / total_green(sharp), 1, 0.02) << share;
    }
}

/// The pictures of a camera that glides through the door with every effect on.
std::vector<Image> glide(bool is_folded, bool says_it_crossed, double yaw) {
    Twin twin(is_folded ? std::optional(at(-30, 4, 9, {70, -40, 15})) : std::nullopt);
    twin.glow("lamp", {30, 20, 10, 1});
    twin.box(twin.far, at(1, 2, -4), dvec3(0.2), "lamp");
    twin.light(twin.far, at(-1, 2.5, -3), {.intensity = 6, .range = 2.9, .shadows = false});
    twin.with(twin.folder(twin.far, at(0, 0, -2, {-90, 0, 0})), Decal{.size = {2, 2, 0.2}, .material = "blue"});
    std::vector<Image> pictures;
    bool crossed = false;
    for (int frame = 0; frame < 16; ++frame) {
        const double z = 1.5 - frame * 0.125;
        twin.scene.set_time(frame / 60.0);
        Eye eye = twin.eye(at(0.1, 1.1, z, {-15, yaw + frame, 0}));
        eye.camera = {.auto_exposure = true, .aperture = 0.05, .focus_distance = 3, .motion_blur = 0.5};
        if (is_folded && says_it_crossed && z < 0 && !std::exchange(crossed, true))
            eye.crossed = (*twin.scene.topology())[twin.scene.topology()->find(twin.entry)].exit_from_entry;
        pictures.push_back(photograph(twin.scene, eye, finished));
    }
    return pictures;
}

TEST(Twins, AgreeInEveryPictureOfAGlideWithEveryEffectOn) {
    for (const double yaw : {0.0, 60.0, 170.0}) {
        const std::vector<Image> whole = glide(false, true, yaw);
        const std::vector<Image> folded = glide(true, true, yaw);
        for (std::size_t frame = 0; frame < whole.size(); ++frame)
            EXPECT_LT(share_apart(whole[frame], folded[frame], 3), 0.002) << "yaw " << yaw << ", frame " << frame;
    }
}

TEST(Twins, DifferIfHistoryDoesNotCrossWithTheCamera) {
    EXPECT_GT(share_apart(glide(false, true, 0)[13], glide(true, false, 0)[13], 3), 0.05);
}

} // namespace
} // namespace fold::test
