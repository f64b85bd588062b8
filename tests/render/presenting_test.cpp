#include "stage.hpp"

#include "support/faulty_driver.hpp"
#include "support/headless_surface.hpp"

#include <gtest/gtest.h>

#include <random>

namespace fold::test {
namespace {

glm::ivec3 shown_at(const Image& image, std::size_t x, std::size_t y) {
    const std::uint8_t* pixel = &image.rgba[(y * image.width + x) * 4];
    return {pixel[0], pixel[1], pixel[2]};
}

Image on_black(const Overlay& overlay, uvec2 size = {80, 50}) {
    must(renderer().clear(size));
    return must(renderer().screenshot(overlay));
}

TEST(OverlayPass, BlendsQuadsInOrderWithNoScene) {
    const Image shot = on_black({{.min = {10, 10}, .max = {50, 40}, .color = {1, 0, 0, 1}},
                                 {.min = {30, -20}, .max = {200, 20.5F}, .color = {0, 0, 1, 0.6F}}});
    EXPECT_EQ(shown_at(shot, 9, 10), glm::ivec3(0));
    EXPECT_EQ(shown_at(shot, 10, 10), glm::ivec3(255, 0, 0));
    EXPECT_EQ(shown_at(shot, 40, 15), glm::ivec3(102, 0, 153));
    EXPECT_EQ(shown_at(shot, 79, 0), glm::ivec3(0, 0, 153));
    EXPECT_NEAR(shown_at(shot, 79, 20).b, 76.5, 1) << "half of that pixel is covered";
}

TEST(OverlayPass, RoundsCornersAndShowsAnImagesTexelsExactlyWithNoFringe) {
    const auto image = std::make_shared<const Image>(Image{2, 1, {200, 100, 50, 255, 0, 255, 0, 0}});
    const Image shot = on_black({{.min = {0, 0}, .max = {2, 1}, .image = image},
                                 {.min = {0, 2}, .max = {40, 4}, .image = image},
                                 {.min = {40, 10}, .max = {80, 50}, .corner_radius = 100}});
    EXPECT_EQ(shown_at(shot, 0, 0), glm::ivec3(200, 100, 50));
    EXPECT_EQ(shown_at(shot, 1, 0), glm::ivec3(0));
    EXPECT_NEAR(shown_at(shot, 19, 2).g, shown_at(shot, 19, 2).r / 2.0, 1);
    EXPECT_EQ(shown_at(shot, 44, 14), glm::ivec3(0));
    EXPECT_EQ(shown_at(shot, 47, 17), glm::ivec3(255));
}

TEST(OverlayPass, ShowsTheLastOfAnyOpaqueQuadsAtEachPixel) {
    std::mt19937 dice(7);
    const auto place = [&] { return vec2(dice() % 160, dice() % 120) - 30.0F; };
    Overlay quads;
    for (int index = 0; index < 200; ++index)
        quads.push_back({.min = place(), .max = place(), .color = vec4(dice() % 2, dice() % 2, dice() % 2, 1)});
    const Image shot = on_black(quads, {101, 67});
    for (std::size_t pixel = 0; pixel < std::size_t{101} * 67; ++pixel) {
        const uvec2 where(pixel % 101, pixel / 101);
        glm::ivec3 expected(0);
        for (const OverlayQuad& quad : quads)
            if (glm::all(glm::lessThanEqual(quad.min, vec2(where))) && glm::all(glm::lessThan(vec2(where), quad.max)))
                expected = glm::ivec3(quad.color * 255.0F);
        ASSERT_EQ(shown_at(shot, where.x, where.y), expected) << where.x << ", " << where.y;
    }
}

TEST(OverlayPass, LeavesThePictureAsItWasAndRefusesBadQuads) {
    Twin twin;
    must(renderer().draw(twin.scene, twin.eye(at(0, 1, 3)), plain));
    const Image before = must(renderer().picture());
    const Image shot = must(renderer().screenshot({{.max = {8, 8}}}));
    EXPECT_EQ(shown_at(shot, 7, 7), glm::ivec3(255));
    EXPECT_EQ(shown_at(shot, 8, 7), shown_at(before, 8, 7));
    EXPECT_EQ(renderer().screenshot({{.max = {NAN, 1}}}).error().code, "bad-value");
    EXPECT_EQ(renderer().screenshot({{.image = std::make_shared<Image>(Image{4, 4})}}).error().code, "bad-image");
    EXPECT_EQ(must(renderer().picture()).rgba, before.rgba);
}

TEST(Presenting, SurvivesResizingMinimisingAndALostSurface) {
    Renderer presenter = must(Renderer::create({.device = device_name(), .validate = true, .presents = true}));
    int surfaces = 0;
    const auto make_surface = [&](void* instance) {
        ++surfaces;
        return headless_surface(instance);
    };
    ASSERT_TRUE(must(presenter.attach({make_surface}))) << "this driver has no headless surface";
    EXPECT_EQ(presenter.present().error().code, "no-frame");
    must(presenter.clear({64, 64}));
    must(presenter.present({{.max = {8, 8}}}));

    Twin twin;
    RenderSettings settings = plain;
    const auto pictures_from_a_frame = [&](bool vsync = true) {
        const int before = faulty_driver::presented();
        must(presenter.draw(twin.scene, twin.eye(at(0, 1, 3)), settings));
        must(presenter.present({{.max = {40, 8}}}, vsync));
        return faulty_driver::presented() - before;
    };
    for (int frame = 0; frame < 6; ++frame) EXPECT_EQ(pictures_from_a_frame(frame < 3), 1);
    settings.width = 33;
    settings.resolution = 0.5;
    EXPECT_EQ(pictures_from_a_frame(), 1);

    faulty_driver::refuse_next_image(VK_ERROR_OUT_OF_DATE_KHR);
    faulty_driver::minimise_windows();
    EXPECT_EQ(pictures_from_a_frame(), 0);
    EXPECT_EQ(pictures_from_a_frame(), 0);
    faulty_driver::mend();
    EXPECT_EQ(pictures_from_a_frame(), 1);

    faulty_driver::refuse_next_image(VK_ERROR_SURFACE_LOST_KHR);
    faulty_driver::forbid_stores_to_windows();
    EXPECT_EQ(pictures_from_a_frame(), 1);
    faulty_driver::mend();
    EXPECT_EQ(surfaces, 2);
    EXPECT_FALSE(must(presenter.attach({})));
    must(presenter.stats());
}

TEST(Presenting, ShowsNoFrameThatLacksGlassWhenADoorOpensOnAHallOfIt) {
    Renderer presenter = must(Renderer::create({.device = device_name(), .validate = true, .presents = true}));
    ASSERT_TRUE(must(presenter.attach({headless_surface})));
    Stage stage;
    stage.glow("glass", {0, 1, 0, 0.1F});
    const ObjectId hall = stage.space();
    for (int pane = 0; pane < 8; ++pane) stage.box(hall, at(0, 0, -2 - pane), {40, 40, 0.1}, "glass");
    stage.portal(hall, at(0, 0, 0, {0, 180, 0}), {.link = "door", .width = 9, .height = 9});
    const ObjectId door = stage.portal({}, at(0, 0, -1), {.link = "shut", .width = 9, .height = 9});
    RenderSettings live = plain;
    live.live = true;
    for (int frame = 0; frame < 6; ++frame) {
        if (frame == 3) stage.with(door, Portal{.link = "door", .width = 9, .height = 9});
        must(presenter.draw(stage.scene, {}, live));
        must(presenter.present());
    }
    const Layers last = must(presenter.layers());
    EXPECT_GT(last.radiance[centre_of(last)].g, 0.5);
    const std::vector<FrameStats> shown = presenter.finished_frames();
    EXPECT_EQ(shown.size(), 6U);
    for (const FrameStats& frame : shown) EXPECT_EQ(frame.warnings, std::vector<std::string>());
}

TEST(Presenting, ReadsPicturesBackForAWindowWithNoSurface) {
    Twin twin;
    must(renderer().draw(twin.scene, twin.eye(at(0, 1, 3)), plain));
    EXPECT_EQ(renderer().present().error().code, "no-window");
    Image shown;
    const auto show = [&](const Image& picture) -> Result<> {
        shown = picture;
        return {};
    };
    EXPECT_FALSE(must(renderer().attach({.show_pixels = show})));
    const Overlay overlay{{.max = {8, 8}}};
    must(renderer().present(overlay));
    must(renderer().attach({}));
    EXPECT_EQ(shown.rgba, must(renderer().screenshot(overlay)).rgba);
}

} // namespace
} // namespace fold::test
