#include "ray_rooms.hpp"

#include <foldspace/render/rasterisers.hpp>

#include <gtest/gtest.h>

namespace fold::test {
namespace {

TEST(Repeats, SurfacesAtOneDepthLookTheSameInWhateverOrderTheyAreListed) {
    for (const float alpha : {1.0F, 0.5F}) {
        Stage stage;
        for (int sheet = 0; sheet < 300; ++sheet) {
            const std::string name = std::to_string(sheet);
            stage.glow(name, {sheet % 2, sheet % 3, sheet % 5, alpha});
            stage.box({}, at(0, 0, -4), dvec3(1), name);
        }
        RenderSettings settings{.width = 32, .height = 32, .plain = true};
        const Layers first = draw(stage.scene, {}, settings);
        for (const bool in_compute : {true, false, true}) {
            settings.optimisations.compute_raster = in_compute;
            const Layers again = draw(stage.scene, {}, settings);
            EXPECT_EQ(again.radiance[centre_of(again)], first.radiance[centre_of(first)]) << alpha;
        }
    }
}

TEST(Repeats, AStillWithBouncedLightIsTheSameThoughItsFirstPictureRanOutOfRoom) {
    std::vector<Layers> stills;
    for (int run = 0; run < 2; ++run) {
        DaylitTwin twin(elsewhere);
        // More glass than a new scene's lists have room for.
        twin.scene.set_material("pane",
                                {.base_color = {1, 1, 1, 0.05F}, .roughness = 0.1F, .alpha_mode = AlphaMode::blend});
        for (int pane = 0; pane < 8; ++pane) twin.box(twin.near, at(0, 1, 1 + pane * 0.1), {9, 9, 0.01}, "pane");
        stills.push_back(still(twin.scene, twin.eye(at(0, 1, 2.5)), bounced, 2));
    }
    EXPECT_GT(mean_of(stills[0]), 0.01);
    EXPECT_TRUE(stills[0].radiance == stills[1].radiance);
}

TEST(Repeats, AStillWithBouncedLightOwesNothingToTheOneBeforeIt) {
    const DaylitTwin twin(elsewhere);
    const Layers first = still(twin.scene, twin.inside(), bounced, 2);
    still(twin.scene, twin.eye(at(0, 1, 2.5)), bounced, 2);
    EXPECT_GT(mean_of(first), 0.01);
    EXPECT_TRUE(still(twin.scene, twin.inside(), bounced, 2).radiance == first.radiance);
}

TEST(Rasterisers, AreBothTimedAndLeaveTheNextPictureAsItWas) {
    Twin twin(at(40, -7, 12, {20, 70, -35}));
    Eye eye = twin.eye(at(0, 1, 3));
    eye.cut = true;
    const Layers before = draw(twin.scene, eye);
    const RasteriserTimes times = must(time_rasterisers(renderer(), twin.scene, eye, plain));
    for (const double ms : {times.compute_ms, times.hardware_ms}) EXPECT_TRUE(ms > 0 && ms < infinity) << ms;
    EXPECT_EQ(draw(twin.scene, eye).radiance, before.radiance);
    EXPECT_TRUE((RasteriserTimes{2, 1.9}.compute_is_best()));
    EXPECT_FALSE((RasteriserTimes{2, 1.5}.compute_is_best()));
}

} // namespace
} // namespace fold::test
