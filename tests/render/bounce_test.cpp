#include "ray_rooms.hpp"

#include "render/window/pacer.hpp"

#include <gtest/gtest.h>

#include <numbers>

namespace fold::test {
namespace {

/// The last of some frames in which the eye stands still.
Layers after_frames(const Scene& scene, const Eye& eye, int frames) {
    for (int frame = 1; frame < frames; ++frame) must(renderer().draw(scene, eye, bounced));
    return draw(scene, eye, bounced);
}

TEST(Bounce, AgreesWithThePathTracerInBothTwinsAndIsLeftOutWhenOff) {
    const DaylitTwin whole;
    DaylitTwin folded(elsewhere);
    const Layers expected = still(whole.scene, whole.inside(), traced, 32);
    EXPECT_LT(blocks_apart(still(whole.scene, whole.inside(), bounced, 24), expected), 0.12);
    EXPECT_LT(blocks_apart(still(folded.scene, folded.inside(), bounced, 24), expected), 0.12);

    RenderSettings off = bounced;
    off.bounce = BounceQuality::off;
    const Layers switched_off = still(folded.scene, folded.inside(), off, 1);
    EXPECT_GT(blocks_apart(switched_off, expected), 1);
    folded.scene.set_bounces(false);
    EXPECT_EQ(still(folded.scene, folded.inside(), bounced, 1).radiance, switched_off.radiance);
}

TEST(Bounce, LeaksNothingUnderATenCentimetreWallOrFromAnotherSpaceAfterTheEyeHasBeenThere) {
    Stage stage;
    stage.scene.set_bounces(true);
    stage.scene.set_root_environment({.ambient = vec3(5)});
    // One floor runs under the walls, which lie across the cache's cells.
    stage.box({}, at(0, -0.05, 0), {12, 0.1, 12});
    shut_room(stage, stage.folder({}, at(0.07, -0.01, 0.07, {0, 10, 0})), {2, 2, 2});
    stage.light({}, at(0, 0, 0, {-60, 30, 0}), {.type = LightType::directional, .intensity = 30});
    stage.light({}, at(0, 1.5, 0), {.intensity = 0.02});
    const ObjectId other = stage.space(vec3(50));
    stage.box(other, at(0, -0.05, 0), {12, 0.1, 12});
    const Eye inside = eye_at(at(0, 1, 0.8, {-20, 0, 0}));
    const Layers expected = still(stage.scene, inside, traced, 16);

    still(stage.scene, eye_at(at(0, 1, 3), *stage.scene.find_space(stage.scene.id(other))), bounced, 1);
    // Only a live frame keeps the cache over a cut.
    RenderSettings live = bounced;
    live.live = true;
    live.bounce = BounceQuality::medium;
    still(stage.scene, eye_at(at(2, 1.5, 3, {-20, 30, 0})), live, 4);
    // The cells that lie across a wall take some frames to divide.
    still(stage.scene, inside, live, 20);
    // Outside it is a thousand times brighter.
    EXPECT_NEAR(mean_of(still(stage.scene, inside, live, 12)) / mean_of(expected), 1, 0.2);

    // A still needs no such frames.
    still(stage.scene, eye_at(at(2, 1.5, 3, {-20, 30, 0})), bounced, 4);
    EXPECT_NEAR(mean_of(still(stage.scene, inside, bounced, 12)) / mean_of(expected), 1, 0.2);
}

TEST(Bounce, FollowsADoorThatShutsAndOpensWithinASecond) {
    DaylitTwin twin(elsewhere);
    twin.light(twin.far, at(0, 2, -3), {.intensity = 0.01});
    const ObjectId door = twin.box(twin.near, at(0, 1.2, 0.3), {3, 3, 0.4});
    const double shut = mean_of(still(twin.scene, twin.inside(), bounced, 8));
    must(twin.scene.set_visible(door, false));
    const double open = mean_of(still(twin.scene, twin.inside(), bounced, 16));
    ASSERT_GT(open, 30 * shut);
    must(twin.scene.set_visible(door, true));
    EXPECT_NEAR(mean_of(after_frames(twin.scene, twin.inside(), 60)), shut, 0.01 * open);
    must(twin.scene.set_visible(door, false));
    EXPECT_NEAR(mean_of(after_frames(twin.scene, twin.inside(), 24)) / open, 1, 0.15);
}

/// Flicker is the gap between one frame and the next, as `blocks_apart` gives it.
TEST(Bounce, HardlyFlickersInAStillViewOrAsTheEyeCrossesAnOpening) {
    const DaylitTwin twin(elsewhere);
    const auto eye_with = [&](double z) { return twin.eye(at(0.2, 1.4, z, {-20, 15, 0})); };
    still(twin.scene, eye_with(0.004), bounced, 16);
    Layers last = after_frames(twin.scene, eye_with(0.004), 16);
    const auto flicker_at = [&](const Eye& eye) {
        const Layers before = std::exchange(last, draw(twin.scene, eye, bounced));
        return blocks_apart(last, before);
    };
    double standing = 0;
    for (int frame = 0; frame < 6; ++frame) standing = std::max(standing, flicker_at(eye_with(0.004)));
    EXPECT_LT(standing, 0.01);

    const Topology& topology = *twin.scene.topology();
    Eye through = eye_with(-0.001);
    through.crossed = topology[topology.find(twin.entry)].exit_from_entry;
    const double crossing = std::max({flicker_at(eye_with(0.001)), flicker_at(through), flicker_at(eye_with(-0.004))});
    EXPECT_LT(crossing, 0.01);
    RecordProperty("standing", std::to_string(standing));
    RecordProperty("crossing", std::to_string(crossing));

    Eye afresh = eye_with(-0.004);
    afresh.cut = true;
    EXPECT_GT(flicker_at(afresh), 0.03);
}

TEST(Bounce, KeepsItsLightInARigidFrameThatMovesFast) {
    Stage stage;
    stage.scene.set_bounces(true);
    stage.lambert("white", vec3(0.8F));
    const ObjectId car = stage.with(stage.with(stage.folder({}), RigidFrame{}), Motion{{60, 0, 0}, {0, 90, 0}});
    shut_room(stage, car, {2, 2, 3}, "white");
    stage.light(car, at(0, 1.5, 1), {.intensity = 2});
    const ObjectId seat = stage.folder(car, at(0, 1, 1));
    const Layers parked = still(stage.scene, {.pose = stage.scene.pose(seat)}, bounced, 8);
    for (int frame = 1; frame <= 20; ++frame) {
        stage.scene.set_time(frame / 60.0);
        must(renderer().draw(stage.scene, {.pose = stage.scene.pose(seat)}, bounced));
    }
    EXPECT_LT(blocks_apart(must(renderer().layers()), parked), 0.06);
}

TEST(Bounce, ReflectsWhatIsBehindTheEyeAndThroughAnOpeningInMetalAndInGlass) {
    for (const Material& shiny :
         {Material{.metallic = 1, .roughness = 0}, Material{.roughness = 0, .transmission = 1}}) {
        Stage stage;
        stage.scene.set_bounces(true);
        stage.scene.set_material("shiny", shiny);
        stage.lambert("red", {0.8F, 0, 0});
        stage.box({}, at(0, 0, -1), {4, 4, 0.1}, "shiny");
        const ObjectId beyond = stage.folder(stage.space(), elsewhere);
        stage.portal({}, at(0, 0, 1, {0, 180, 0}), {.link = "door", .width = 2, .height = 2});
        stage.portal(beyond, at(0, 0, 1), {.link = "door", .width = 2, .height = 2});
        stage.box(beyond, at(-1, 0, 3), {2, 4, 0.1}, "red");
        stage.light(beyond, at(-1, 0, 2), {.intensity = 4, .range = 2.5});
        const Layers live = still(stage.scene, {}, bounced, 4);
        const float reflectance = shiny.metallic > 0 ? 1 : 0.04F;
        EXPECT_GT(live.radiance[pixel_of(live, {-0.2, 0, -1})].r, 0.6F * reflectance);
        EXPECT_LT(live.radiance[pixel_of(live, {0.2, 0, -1})].r, 0.02F * reflectance);
        EXPECT_NEAR(mean_of(live) / mean_of(still(stage.scene, {}, traced, 32)), 1, 0.15);
    }
}

TEST(Bounce, CompilesNothingInsideALiveFrameThatTurnsItOn) {
    DaylitTwin twin(elsewhere);
    Renderer own = make_renderer();
    RenderSettings settings = bounced;
    settings.bounce = BounceQuality::off;
    must(own.draw(twin.scene, twin.inside(), settings));
    must(own.draw(twin.scene, twin.inside(), settings));
    settings.bounce = BounceQuality::low;
    settings.live = true;
    FrameStats stats;
    while (stats.bounce == BounceQuality::off) {
        must(own.draw(twin.scene, twin.inside(), settings));
        stats = must(own.stats());
        ASSERT_EQ(stats.pipelines_compiled, 0U);
        ASSERT_TRUE(stats.assets_pending > 0 || stats.bounce == BounceQuality::low);
    }
}

TEST(LitFog, ScattersWhatTheSunBringsAndHasItsShadows) {
    Stage stage;
    constexpr double density = 0.05;
    stage.scene.set_root_environment({.background = vec3(0), .fog = Fog{vec3(0), density, true, 0}});
    stage.glow("black", {0, 0, 0, 1});
    stage.box({}, at(0, 0, -6.05), {20, 20, 0.1}, "black");
    stage.box({}, at(-5, 5, -3), {10, 0.1, 8}, "black");
    stage.light({}, at(0, 0, 0, {-90, 0, 0}), {.type = LightType::directional, .intensity = 10});
    const double expected = 10 / (4 * std::numbers::pi) * (1 - std::exp(-density * std::hypot(6, 2)));
    for (const RenderSettings& settings : {bounced, traced}) {
        const Layers layers = still(stage.scene, {}, settings, 4);
        EXPECT_NEAR(layers.radiance[pixel_of(layers, {2, 0, -6})].g, expected, 0.05 * expected);
        EXPECT_LT(layers.radiance[pixel_of(layers, {-3, 0, -6})].g, 0.02 * expected);
    }
}

TEST(LitFog, HasTheSameShaftThroughAnOpening) {
    const auto shaft = [](std::optional<Transform> far_pose, bool passes_light) {
        Twin twin(far_pose, vec3(0));
        for (const char* name : {"grey", "red", "blue"}) twin.lambert(name, vec3(0));
        const Space foggy{.background = vec3(0), .ambient = vec3(0), .fog = Fog{vec3(0), 0.1, true}};
        twin.scene.set_root_environment(foggy);
        twin.light(twin.near, at(0, 1.8, 1.5), {.intensity = 60});
        if (far_pose) {
            twin.with(twin.scene.parent(twin.far), foggy);
            twin.with(twin.entry, Portal{.link = "door", .width = 1.6, .height = 2.2, .passes_light = passes_light});
        }
        return still(twin.scene, twin.eye(at(3, 1.5, -3, {0, 120, 0})), bounced, 8);
    };
    const Layers whole = shaft(std::nullopt, true);
    EXPECT_LT(blocks_apart(shaft(elsewhere, true), whole), 0.03);
    EXPECT_GT(blocks_apart(shaft(elsewhere, false), whole), 0.5);
}

TEST(Pacer, LowersTheQualityOfBouncedLightAsFarAsADeviceNeeds) {
    const RenderSettings settings{.target_seconds = 1.0 / 60};
    const auto settles_at = [&](double seconds_when_off) {
        render::Pacer pacer(1);
        for (int frame = 0; frame < 1000; ++frame) {
            const BounceQuality quality = pacer.quality_for(settings);
            const double share = pacer.share_for(settings);
            const double cost = quality == BounceQuality::off ? 1 : quality == BounceQuality::low ? 1.4 : 2;
            pacer.note(settings, share, quality, seconds_when_off * cost * share * share);
        }
        return pacer.quality_for(settings);
    };
    EXPECT_EQ(settles_at(0.004), BounceQuality::medium);
    EXPECT_EQ(settles_at(0.025), BounceQuality::low);
    EXPECT_EQ(settles_at(0.2), BounceQuality::off);
}

TEST(Pacer, WithNoTargetASlowDeviceBouncesLightInStillsButInLiveFramesOnlyWhenAsked) {
    const render::Pacer slow(1, BounceQuality::off);
    EXPECT_EQ(slow.quality_for({}), BounceQuality::medium);
    EXPECT_EQ(slow.quality_for({.live = true}), BounceQuality::off);
    EXPECT_EQ(slow.quality_for({.live = true, .bounce = BounceQuality::low}), BounceQuality::low);
    EXPECT_EQ(render::Pacer(1).quality_for({.live = true}), BounceQuality::medium);
}

} // namespace
} // namespace fold::test
