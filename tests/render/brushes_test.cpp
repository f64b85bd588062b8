#include "stage.hpp"

#include <foldspace/level/level.hpp>

#include <gtest/gtest.h>

namespace fold::test {
namespace {

/// The brightest pixel that an eye in a room of four brushes sees, under a strong sun and a bright sky.
float brightest_in_brush_room(const std::string& more) {
    const Level level = must(Level::from_text(R"({"foldspace": 1,
        "environment": {"background": [50, 50, 50], "ambient": [0, 0, 0]}, "objects": [
        {"id": "sun", "rotation": [-60, 0, 0], "light": {"type": "directional", "intensity": 50}},
        {"id": "left", "position": [-1.1, 0, 0], "brush": {"size": [2.2, 4.4, 4.4]}},
        {"id": "top", "position": [1.3, 1.1, 0], "brush": {"size": [2.6, 2.2, 4.6]}},
        {"id": "bottom", "position": [1.1, -1.3, 0], "brush": {"size": [2.2, 2.6, 4.2]}},
        {"id": "inside", "brush": {"size": [3.3, 3.3, 3.3], "subtract": true}})" +
                                              more + "]}"));
    // With odd sides, the middle row and column of pixels lie exactly along the seams.
    const RenderSettings odd{.width = 161, .height = 97, .plain = true};
    float brightest = 0;
    for (const dvec3& degrees : {dvec3(0), dvec3(-90, 0, 0), dvec3(90, 0, 0), dvec3(0, -90, 0), dvec3(-30, 160, 10)})
        for (const vec3& radiance : draw(level.scene(), eye_at(at(0, 0, 0, degrees)), odd).radiance)
            brightest = std::max(brightest, radiance.r);
    return brightest;
}

TEST(Brushes, NoLightOrSkyComesThroughASeamAndBothComeThroughACut) {
    EXPECT_EQ(brightest_in_brush_room(""), 0);
    EXPECT_GE(brightest_in_brush_room(R"(, {"id": "skylight", "position": [0, 2, 0], "brush": {"subtract": true}})"),
              50);
}

TEST(Brushes, ATiledBoxRepeatsItsTextureByTheMetreAndAPlainOneStretchesIt) {
    const auto stripes_across = [](double texture_size) {
        Level level;
        Material striped{.base_color = vec4(1), .unlit = true};
        const Image halves{2, 1, {0, 0, 0, 255, 255, 255, 255, 255}};
        striped.texture(TextureSlot::base_color) = {std::make_shared<const Image>(halves), "", {.nearest = true}};
        must(level.scene().set_material("striped", striped));
        const ObjectId box = must(level.scene().create({.transform = at(0, 0, -5)}));
        must(level.scene().set(box, Primitive{Shape::box, {6, 2, 1}, "striped", texture_size}));
        level.reconcile();
        const Layers layers = draw(level.scene(), eye_at(at(0, 0, 0)));
        const auto is_white = [&](std::size_t pixel) { return layers.radiance[pixel].r > 0.6F; };
        const std::size_t row = std::size_t{plain.width} * (plain.height / 2);
        int stripes = 0;
        for (std::size_t pixel = row + 1; pixel < row + plain.width; ++pixel)
            stripes += is_white(pixel) && !is_white(pixel - 1);
        return stripes;
    };
    EXPECT_EQ(stripes_across(0), 1);
    EXPECT_EQ(stripes_across(1), 6);
}

} // namespace
} // namespace fold::test
