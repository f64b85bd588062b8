#include "support/must.hpp"

#include <foldspace/level/level.hpp>
#include <foldspace/runtime/world.hpp>
#include <foldspace/ui/interface.hpp>

#include <gmock/gmock.h>

namespace fold::test {
namespace {

using Pointer = Interface::Pointer;

struct Screen {
    Level level;
    Interface interface;
    uvec2 window{1280, 720};

    explicit Screen(const std::string& objects)
        : level(Level::from_text(R"({"foldspace": 1, "objects": [)" + objects + "]}").value()) {
        EXPECT_TRUE(level.problems().empty());
        lay_out();
    }

    void lay_out() { interface.lay_out(level.scene(), window); }
    std::array<vec2, 2> place(const char* id) const { return interface.place_of(level.scene().find(id)).value(); }
    vec2 middle(const char* id) const { return (place(id)[0] + place(id)[1]) / 2.0F; }
    std::string focus() const { return level.scene().id(interface.focus()); }

    std::optional<WidgetUse> click(const vec2& at) {
        const std::optional<WidgetUse> pressed = interface.point(Pointer::pressed, at);
        const std::optional<WidgetUse> released = interface.point(Pointer::released, at);
        return pressed ? pressed : released;
    }
};

/// The image of one text, which may wrap at a width.
std::shared_ptr<const Image> letters(const std::string& text, int width = 0) {
    Screen screen(R"({"id": "t", "widget": {"type": "text", "size": [)" + std::to_string(width) + R"(, 0], "text": ")" +
                  text + "\"}}");
    Overlay overlay;
    screen.interface.draw(overlay);
    return overlay.at(overlay.size() - 1).image;
}

/// How far from the left the ink is on average, as a share of the width.
double middle_of_ink(const Image& image) {
    double ink = 0;
    double moment = 0;
    for (std::size_t pixel = 0; 4 * pixel < image.rgba.size(); ++pixel) {
        ink += image.rgba[4 * pixel + 3];
        moment += image.rgba[4 * pixel + 3] * static_cast<double>(pixel % image.width);
    }
    return moment / ink / image.width;
}

const std::string menu = R"({"id": "menu", "widget": {"size": [400, 0], "padding": 10}},
    {"id": "heading", "parent": "menu", "widget": {"type": "text", "text": "Options"}},
    {"id": "go", "parent": "menu", "widget": {"type": "button", "text": "Go"}},
    {"id": "off", "parent": "menu", "widget": {"type": "button", "text": "No", "enabled": false}},
    {"id": "dial", "parent": "menu", "widget": {"type": "slider", "range": [0, 10], "step": 2, "value": 4}},
    {"id": "switch", "parent": "menu", "widget": {"type": "toggle", "text": "On"}},
    {"id": "list", "parent": "menu", "widget": {"type": "list", "value": 2, "items": ["a", "b", "c", "d", "e", "f", "g", "h"]}})";

TEST(Text, IsShapedOrderedAndWrapped) {
    EXPECT_LT(middle_of_ink(*letters("MMMM....")), 0.45);
    EXPECT_GT(middle_of_ink(*letters("םםםם....")), 0.55) << "Hebrew starts at the right";
    EXPECT_LT(letters("سسسس")->width, letters("س\\u200cس\\u200cس\\u200cس")->width) << "Arabic letters join";
    EXPECT_EQ(letters("e\\u0301")->rgba, letters("é")->rgba);
    const auto wrapped = letters("several words that do not fit on one line", 200);
    EXPECT_LE(wrapped->width, 215U);
    EXPECT_GT(wrapped->height, 2 * letters("one")->height);
    EXPECT_LE(letters(std::string(30000, 'W'))->height, 4096U);
}

TEST(Layout, KeepsItsShapeInAWindowOfAnySize) {
    Screen screen(
        menu +
        R"(, {"id": "score", "widget": {"type": "text", "text": "7", "anchor": "bottom_right", "offset": [-20, -20]}})");
    for (const uvec2 window : {uvec2(1280, 720), uvec2(3840, 2160), uvec2(480, 1000), uvec2(1, 1)}) {
        screen.window = window;
        screen.lay_out();
        const float scale = std::min(static_cast<float>(window.x) / 960, static_cast<float>(window.y) / 720);
        EXPECT_NEAR(screen.middle("menu").x, static_cast<float>(window.x) / 2, 1);
        EXPECT_NEAR(screen.place("go")[1].x - screen.place("go")[0].x, 380 * scale, 2);
        EXPECT_NEAR(screen.place("score")[1].x, static_cast<float>(window.x) - 20 * scale, 1);
        EXPECT_LE(screen.place("go")[1].y, screen.place("off")[0].y);
    }
}

TEST(Widgets, AreUsedByThePointer) {
    Screen screen(menu);
    EXPECT_EQ(screen.click(screen.middle("go")), WidgetUse{"go"});
    EXPECT_FALSE(screen.click(screen.middle("off")));
    EXPECT_FALSE(screen.click(screen.middle("heading")));
    EXPECT_EQ(screen.click(screen.middle("switch")), (WidgetUse{"switch", 1}));
    screen.interface.point(Pointer::pressed, screen.middle("go"));
    EXPECT_FALSE(screen.interface.point(Pointer::released, {0, 0}));
    screen.interface.point(Pointer::pressed, screen.middle("dial"));
    EXPECT_EQ(screen.interface.point(Pointer::moved, {2000, 0}), (WidgetUse{"dial", 10}));
    screen.interface.point(Pointer::released, {2000, 0});

    const vec2 last_row = screen.place("list")[1] - 5.0F;
    EXPECT_EQ(screen.click(last_row), (WidgetUse{"list", 6}));
    screen.interface.scroll(last_row, 10);
    EXPECT_EQ(screen.click(last_row), (WidgetUse{"list", 8}));
}

TEST(Widgets, AreUsedByKeysAndTheFocusGoesRoundAndIsScrolledTo) {
    Screen screen(menu);
    EXPECT_EQ(screen.interface.accept(), WidgetUse{"go"});
    screen.interface.navigate({0, 1});
    EXPECT_EQ(screen.interface.navigate({-1, 0}), (WidgetUse{"dial", 2}));
    screen.interface.navigate({0, -1});
    screen.interface.navigate({0, -1});
    EXPECT_EQ(screen.interface.navigate({0, 1}), (WidgetUse{"list", 3}));

    std::string tall = R"({"id": "tall", "widget": {}})";
    for (int row = 0; row < 40; ++row)
        tall += R"(, {"id": "b)" + std::to_string(row) +
                R"(", "parent": "tall", "widget": {"type": "button", "text": "x"}})";
    Screen scrolled(tall);
    EXPECT_GT(scrolled.place("b39")[0].y, 720);
    scrolled.interface.navigate({0, -1});
    scrolled.lay_out();
    EXPECT_EQ(scrolled.focus(), "b39");
    EXPECT_NEAR(scrolled.place("b39")[1].y, 720, 1);
    must(scrolled.level.scene().set_visible(scrolled.level.scene().find("tall"), false));
    scrolled.lay_out();
    EXPECT_FALSE(scrolled.interface.is_interactive());
}

TEST(Signs, ShowThroughAnOpeningFollowTheirTextAndAreNeitherSolidNorSaved) {
    Level level = Level::from_text(R"({"foldspace": 1, "environment": {"background": [0, 0, 0]}, "objects": [
        {"id": "a", "position": [0, 0, -1], "portal": {"link": "d", "width": 4}}, {"id": "far", "space": {"background": [0, 0, 0]}},
        {"id": "b", "parent": "far", "rotation": [0, 180, 0], "portal": {"link": "d", "width": 4}},
        {"id": "sign", "parent": "far", "position": [0, 0, -1], "sign": {"text": "MM....", "size": 0.5}}]})")
                      .value();
    const std::string saved = level.to_text();
    World world(level);
    Renderer renderer = Renderer::create({.validate = true}).value();
    const auto ink = [&] {
        must(world.advance(0));
        must(renderer.draw(level.scene(), {}, {.width = 96, .height = 64, .plain = true}));
        Image picture = renderer.picture().value();
        for (std::size_t at = 0; at < picture.rgba.size(); at += 4) picture.rgba[at + 3] = picture.rgba[at];
        return middle_of_ink(picture);
    };
    EXPECT_LT(ink(), 0.46);
    EXPECT_FALSE(world.collision().cast_ray({}));
    EXPECT_EQ(level.to_text(), saved);
    EXPECT_TRUE(level.save_losses().empty());
    must(level.scene().set(level.scene().find("sign"), WorldText{"....MM", 0.5}));
    EXPECT_GT(ink(), 0.54);
}

} // namespace
} // namespace fold::test
