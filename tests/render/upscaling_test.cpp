#include "stage.hpp"

#include "render/window/pacer.hpp"

#include <gtest/gtest.h>

namespace fold::test {
namespace {

/// The root of the mean square, in levels of 255.
double levels_apart(const Image& one, const Image& other) {
    double sum = 0;
    for (std::size_t byte = 0; byte < one.rgba.size(); ++byte) sum += std::pow(one.rgba[byte] - other.rgba.at(byte), 2);
    return std::sqrt(sum / static_cast<double>(one.rgba.size()));
}

/// Thin bright bars behind the doorway, finer than the pixels that are drawn.
struct BarredTwin : Twin {
    explicit BarredTwin(std::optional<Transform> far_pose = std::nullopt) : Twin(far_pose) {
        glow("bar", vec4(1));
        for (int bar = -6; bar <= 6; ++bar) box(far, at(bar * 0.12, 1, -1, {0, 0, 12}), {0.05, 2, 0.02}, "bar");
    }

    /// The last frame of a slow walk.
    Image walk(double resolution, Upscaling upscaling) {
        constexpr int frames = 20;
        const RenderSettings settings{
            .width = 160, .height = 96, .ambient_occlusion = false, .resolution = resolution, .upscaling = upscaling};
        for (int frame = 0; frame < frames; ++frame) {
            Eye walker = eye(at(0.004 * frame, 1, 1));
            walker.cut = frame == 0;
            must(renderer().draw(scene, walker, settings));
        }
        return must(renderer().picture());
    }
};

TEST(Upscaling, GathersDetailThatStretchingLosesAndDoesSoThroughAnOpening) {
    BarredTwin whole;
    const Image full = whole.walk(1, Upscaling::temporal);
    const Image stretched = whole.walk(0.5, Upscaling::stretch);
    const Image gathered = whole.walk(0.5, Upscaling::temporal);
    EXPECT_LT(levels_apart(gathered, full), 0.6 * levels_apart(stretched, full));
    BarredTwin folded(at(40, -7, 12, {20, 70, -35}));
    EXPECT_LT(levels_apart(folded.walk(0.5, Upscaling::temporal), gathered), 1.5);
    if (const char* folder = std::getenv("FOLDSPACE_SCREENSHOTS"))
        for (const auto& [name, image] : {std::pair("full", &full), {"stretched", &stretched}, {"gathered", &gathered}})
            must(save_png(std::filesystem::path(folder) / (std::string(name) + ".png"), *image));
}

TEST(Upscaling, KeepsItsHistoryWhenTheResolutionChangesAndGivesLayersAtFullSize) {
    BarredTwin twin;
    const Image settled = twin.walk(1, Upscaling::temporal);
    RenderSettings settings{
        .width = 160, .height = 96, .ambient_occlusion = false, .resolution = 0.4, .upscaling = Upscaling::temporal};
    Eye last = twin.eye(at(0.004 * 19, 1, 1));
    must(renderer().draw(twin.scene, last, settings));
    const double carried_on = levels_apart(must(renderer().picture()), settled);
    EXPECT_EQ(must(renderer().stats()).resolution, 0.4);
    last.cut = true;
    must(renderer().draw(twin.scene, last, settings));
    EXPECT_LT(carried_on, 0.4 * levels_apart(must(renderer().picture()), settled));

    settings = plain;
    settings.resolution = 0.3;
    const Layers layers = draw(twin.scene, last, settings);
    EXPECT_EQ(compare(layers, draw(twin.scene, last)).worst(), 0);
    settings.resolution = NAN;
    EXPECT_EQ(renderer().draw(twin.scene, last, settings).error().code, "bad-value");
}

TEST(Pacer, SettlesWhereFramesMeetTheirTargetRecoversOrSaysThatItCannot) {
    const RenderSettings settings{.resolution = 0.9, .target_seconds = 0.016};
    render::Pacer pacer(1);
    const auto settled_seconds = [&](double fixed, double at_full_size) {
        double seconds = 0;
        for (int frame = 0; frame < 400; ++frame) {
            const double share = pacer.share_for(settings);
            seconds = fixed + at_full_size * share * share;
            pacer.note(settings, share, BounceQuality::off, seconds);
        }
        return seconds;
    };
    EXPECT_NEAR(settled_seconds(0.003, 0.06), 0.0136, 0.0024);
    EXPECT_FALSE(pacer.overloaded());
    settled_seconds(0.1, 0.06);
    EXPECT_TRUE(pacer.overloaded());
    settled_seconds(0.001, 0.002);
    EXPECT_EQ(pacer.share_for(settings), 0.9);
    EXPECT_FALSE(pacer.overloaded());
}

} // namespace
} // namespace fold::test
