#include "stage.hpp"
#include "support/random.hpp"

#include <gtest/gtest.h>

namespace fold::test {
namespace {

constexpr double pi = glm::pi<double>();

float centre_radiance(const Scene& scene, const Eye& eye = {}) {
    const Layers seen = draw(scene, eye, {.width = 161, .height = 97, .plain = true});
    return seen.radiance[centre_of(seen)].x;
}

TEST(Lights, HaveTheFalloffOfKhrLightsPunctual) {
    const auto lit_by = [](const Light& light, double yaw = 0) {
        Stage stage;
        stage.box({}, at(0, 0, -4), {9, 9, 1e-6});
        stage.light({}, at(0, 0, -2, {0, yaw, 0}), light);
        return centre_radiance(stage.scene) * pi / 0.5;
    };
    EXPECT_NEAR(lit_by({.intensity = 8}), 2, 0.005);
    EXPECT_NEAR(lit_by({.intensity = 8, .range = 4}), 2 * (1 - 1.0 / 16), 0.005);
    EXPECT_NEAR(lit_by({.type = LightType::directional, .intensity = 3}, 60), 1.5, 0.005);
    const double cone = (std::cos(pi / 6) - std::cos(pi / 4)) / (1 - std::cos(pi / 4));
    EXPECT_NEAR(lit_by({.type = LightType::spot, .intensity = 8}, 30), 2 * cone * cone, 0.005);
}

TEST(Lights, HaveNoCap) {
    Stage stage;
    stage.box({}, at(0, 0, -4), {9, 9, 1e-6});
    for (int index = 0; index < 1500; ++index) {
        const double turn = index * 2.4;
        stage.light({}, at(0.6 * std::cos(turn), 0.6 * std::sin(turn), -3.2),
                    {.intensity = 0.002, .range = 50, .shadows = false});
    }
    EXPECT_NEAR(centre_radiance(stage.scene), 1500 * 0.002 * 0.8 * 0.5 / pi, 0.002);
}

TEST(Lights, CrossTwoOpeningsButNotAThirdAndAreMissingBehindTheEntry) {
    for (const int hops : {1, 2, 3}) {
        Stage stage;
        stage.light({}, {}, {.intensity = 100 * pi});
        stage.box({}, at(0, 0, -10), {30, 30, 1e-6});
        ObjectId room;
        for (int hop = 0; hop < hops; ++hop) {
            stage.portal(room, at(0, 0, -2.0 - hop), {.link = std::to_string(hop)});
            room = stage.folder(stage.space(), at(hop, 5, 9, {40, 25.0 * hop, 10}));
            stage.portal(room, at(0, 0, -2.0 - hop, {0, 180, 0}), {.link = std::to_string(hop)});
        }
        stage.box(room, at(0, 0, -10), {30, 30, 1e-6});
        const Eye at_the_end{.pose = stage.scene.pose(stage.folder(room, at(0, 0, -7)))};
        EXPECT_NEAR(centre_radiance(stage.scene, at_the_end), hops <= 2 ? 0.5 : 0, 0.002) << hops;
        EXPECT_EQ(centre_radiance(stage.scene, eye_at(at(0, 0, -7))), 0);
        EXPECT_GT(centre_radiance(stage.scene, eye_at(at(4, 0, -7))), 0.3);
    }
}

TEST(Lights, GoWithABodyIntoAnotherSpace) {
    Stage stage;
    const ObjectId room = stage.space();
    for (const ObjectId parent : {ObjectId{}, room}) stage.box(parent, at(0, 0, -2), {9, 9, 1e-6});
    const ObjectId body = stage.folder({});
    stage.light(body, {}, {.intensity = 8 * pi});
    stage.light({}, at(0, 0, 50), {.range = 1});
    const Eye in_room{.pose = stage.scene.pose(stage.folder(room))};
    for (const bool crossed : {false, true}) {
        must(stage.scene.set_runtime_pose(body, {.pose = crossed ? in_room.pose : Pose{}}));
        EXPECT_NEAR(centre_radiance(stage.scene), crossed ? 0 : 1, 0.005);
        EXPECT_NEAR(centre_radiance(stage.scene, in_room), crossed ? 1 : 0, 0.005);
    }
}

/// A sun straight down on a floor, seen from above at a slant, with a board whose shadow falls on the picture's centre.
struct Sundial : Stage {
    ObjectId board = box({}, at(0, 3, 0), {1, 0.02, 1}, "board");
    Eye eye = eye_at(at(0, 2, 2, {-45, 0, 0}));

    Sundial() {
        box({}, at(0, -0.5, 0), {20, 1, 20});
        light({}, at(0, 0, 0, {-90, 0, 0}), {.type = LightType::directional, .intensity = 2 * pi});
    }
};

TEST(Shadows, FollowACasterThatMovesAndAreOtherwiseNotDrawnAgain) {
    for (const bool rigid : {false, true}) {
        Sundial dial;
        const ObjectId carrier = dial.folder({});
        if (rigid) dial.with(carrier, RigidFrame{});
        must(dial.scene.set_parent(dial.board, carrier));
        EXPECT_EQ(centre_radiance(dial.scene, dial.eye), 0);
        EXPECT_EQ(centre_radiance(dial.scene, dial.eye), 0);
        EXPECT_EQ(must(renderer().stats()).shadow_pages_drawn, 0U);

        must(dial.scene.set_transform(carrier, at(2, 0, 0)));
        EXPECT_NEAR(centre_radiance(dial.scene, dial.eye), 1, 0.002);
        const FrameStats stats = must(renderer().stats());
        EXPECT_GT(stats.shadow_pages_drawn, 0U);
        EXPECT_LT(stats.shadow_pages_drawn, stats.shadow_pages);
    }
}

TEST(Shadows, HaveTheCutOutOfAMaskAndNothingOfABlendedSurface) {
    const auto under = [](AlphaMode mode, std::uint8_t alpha_at_centre) {
        Sundial dial;
        Material board{.alpha_mode = mode};
        board.texture(TextureSlot::base_color) = {
            .image = std::make_shared<Image>(Image{3, 1, {9, 9, 9, 255, 9, 9, 9, alpha_at_centre, 9, 9, 9, 255}}),
            .sampler = {.nearest = true, .mipmaps = false}};
        dial.scene.set_material("board", board);
        return centre_radiance(dial.scene, dial.eye);
    };
    EXPECT_EQ(under(AlphaMode::mask, 255), 0);
    EXPECT_NEAR(under(AlphaMode::mask, 0), 1, 0.002);
    EXPECT_EQ(under(AlphaMode::opaque, 0), 0);
    EXPECT_NEAR(under(AlphaMode::blend, 255), 1, 0.002);
    EXPECT_NEAR(under(AlphaMode::add, 255), 1, 0.002);
}

TEST(Shadows, AreCastWhereASurfaceWithTransmissionStopsMostOfTheLight) {
    const auto under = [](Material board, TextureSlot slot = TextureSlot::emissive, std::uint8_t at_centre = 0) {
        Sundial dial;
        const auto image = std::make_shared<Image>(Image{3, 1, std::vector<std::uint8_t>(12, 255 - at_centre)});
        std::fill_n(image->rgba.begin() + 4, 4, at_centre);
        board.texture(slot) = {.image = image, .sampler = {.nearest = true, .mipmaps = false}};
        dial.scene.set_material("board", board);
        return centre_radiance(dial.scene, dial.eye);
    };
    EXPECT_EQ(under({.transmission = 0.05F}), 0);
    EXPECT_NEAR(under({.transmission = 1}), 1, 0.002);
    EXPECT_EQ(under({.metallic = 1, .transmission = 1}), 0);
    EXPECT_EQ(under({.transmission = 1}, TextureSlot::transmission, 0), 0);
    EXPECT_NEAR(under({.transmission = 1}, TextureSlot::transmission, 255), 1, 0.002);
    const Material leaf{.transmission = 0.2F, .alpha_mode = AlphaMode::mask};
    EXPECT_EQ(under(leaf, TextureSlot::base_color, 255), 0);
    EXPECT_NEAR(under(leaf, TextureSlot::base_color, 0), 1, 0.002);
}

TEST(Shadows, LeaveNoAcneAtAnySlant) {
    Random random(1);
    for (int trial = 0; trial < 12; ++trial) {
        const Transform pose =
            at(random.between(-3, 3), random.between(0.2, 3), -4, {-random.between(3, 90), random.between(0, 360), 0});
        const RenderSettings settings{
            .width = 160, .height = 96, .plain = trial % 4 < 2, .anti_aliasing = false, .ambient_occlusion = false};
        Layers pictures[2];
        for (const bool shadows : {false, true}) {
            Stage stage;
            stage.box({}, at(0, -0.5, 0), {200, 1, 200});
            stage.light({}, pose,
                        {.type = trial % 2 == 0 ? LightType::point : LightType::directional,
                         .intensity = 30,
                         .shadows = shadows});
            pictures[shadows] = draw(stage.scene, eye_at(at(0, 1.6, 0, {-15, 0, 0})), settings);
        }
        EXPECT_EQ(compare(pictures[0], pictures[1]).radiance, 0) << trial;
    }
}

TEST(Shadows, LoseSharpnessAndSaySoWhenTheAtlasIsFull) {
    Sundial dial;
    Random random(2);
    for (int index = 0; index < 150; ++index)
        dial.light({}, {.position = dvec3(0, 5, 0) + random.point(0.1)}, {.intensity = 0.5});
    Renderer own = make_renderer();
    must(own.draw(dial.scene, dial.eye, {.width = 161, .height = 97, .plain = true}));
    const Layers seen = must(own.layers());
    EXPECT_EQ(seen.radiance[centre_of(seen)].x, 0);
    const std::vector<std::string> warnings = must(own.stats()).warnings;
    ASSERT_EQ(warnings.size(), 1U);
    EXPECT_NE(warnings[0].find("sharpness"), std::string::npos);
}

} // namespace
} // namespace fold::test
