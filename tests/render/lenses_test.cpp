#include "pictures.hpp"

#include <gtest/gtest.h>

namespace fold::test {
namespace {

Eye orthographic(Eye eye, double height) {
    eye.camera.orthographic_height = height;
    return eye;
}

Layers crop(const Layers& whole, uvec2 corner, uvec2 size) {
    Layers part{size.x, size.y};
    for (std::uint32_t y = 0; y < size.y; ++y) {
        for (std::uint32_t x = 0; x < size.x; ++x) {
            const std::size_t pixel = (corner.y + y) * whole.width + corner.x + x;
            part.radiance.push_back(whole.radiance[pixel]);
            part.depth.push_back(whole.depth[pixel]);
            part.normal.push_back(whole.normal[pixel]);
            part.velocity.push_back(whole.velocity[pixel]);
        }
    }
    return part;
}

TEST(Lenses, AShiftedOneShowsAPartOfAWiderPicture) {
    for (const double height : {0.0, 2.5}) {
        Twin twin(at(9, -4, 2, {20, 70, -15}));
        twin.light(twin.far, at(1, 2, -2), {.intensity = 5});
        Eye eye = orthographic(twin.eye(at(0.4, 1.3, 3, {-5, 10, 3})), height);
        const Layers whole = draw_at(twin.scene, 0, eye);
        // The upper right quarter.
        eye.camera.fov_degrees = glm::degrees(2 * std::atan(plain.height / 4.0 / focal_length(plain.height)));
        eye.camera.orthographic_height /= 2;
        eye.camera.shift = vec2(40, 24) / 48.0F;
        const Layers part = draw_at(twin.scene, 0, eye, {.width = 80, .height = 48, .plain = true});
        EXPECT_LT(compare(crop(whole, {80, 0}, {80, 48}), part).worst(), 0.002) << height;
        EXPECT_GT(compare(crop(whole, {0, 48}, {80, 48}), part).depth, 0.5) << height;
    }
}

TEST(Lenses, AShiftThatChangesGivesVelocity) {
    Stage stage;
    stage.box({}, at(0, 0, -3), dvec3(2));
    draw(stage.scene, {});
    const Layers seen = draw(stage.scene, {.camera = {.shift = vec2(2, 1) / 96.0F}});
    EXPECT_LT(glm::distance(seen.velocity[centre_of(seen)], vec2(-2, 1)), 0.01);
}

TEST(Lenses, AnOrthographicOneShowsThingsAtTheirSizeWhateverTheirDepth) {
    for (const bool compute_raster : {true, false}) {
        for (const double depth : {0.5, 30.0, 20000.0}) {
            Stage stage;
            const ObjectId card = stage.with(stage.box({}, at(1, 0.5, -depth), {2, 1, 1e-3}), Motion{{6, 0, 0}});
            const ObjectId behind_the_eye = stage.box({}, at(-2, 0, 1), dvec3(1));
            RenderSettings settings = plain;
            settings.optimisations.compute_raster = compute_raster;
            // Ten pixels to the metre.
            const Layers seen = draw_at(stage.scene, 0, orthographic({}, 9.6), settings);
            EXPECT_EQ(pixels_showing(seen, card), 200U) << depth;
            EXPECT_EQ(pixels_showing(seen, behind_the_eye), 0U);
            const std::size_t pixel = 40 * seen.width + 95;
            EXPECT_NEAR(seen.depth[pixel], depth, 1e-3 + 1e-6 * depth);
            EXPECT_LT(glm::distance(seen.velocity[pixel], vec2(1, 0)), 0.01);
        }
    }
}

TEST(Lenses, AnOrthographicOneIsTheLimitOfAPerspectiveFromAfar) {
    // A shiny ball with a decal and a shadow, under a pane, in a room that is seen through an ellipse.
    Stage stage;
    const ObjectId room = stage.folder(stage.space(vec3(0.3F)), at(4, 5, 6, {10, 40, 20}));
    const Portal hole{.link = "hole", .width = 4, .height = 2.5, .shape = OpeningShape::ellipse};
    stage.portal({}, at(0.2, 0, -2, {10, 25, 0}), hole);
    stage.portal(stage.folder(room, at(0.2, 0, -2, {10, 25, 0})), at(0, 0, 0, {0, 180, 0}), hole);
    stage.scene.set_material("shiny", {.base_color = {0.8F, 0.5F, 0.2F, 1}, .metallic = 1, .roughness = 0.5F});
    stage.glow("pane", {0, 0.5F, 1, 0.3F});
    stage.lambert("paint", {1, 0, 0});
    stage.with(stage.folder(room, at(0, 0, -4.5)),
               Primitive{.shape = Shape::sphere, .size = dvec3(1.5), .material = "shiny"});
    stage.box(room, at(0, 0, -6, {-20, 0, 0}), {9, 9, 0.1});
    stage.box(room, at(-1, 0, -3.3), {1, 1, 0.01}, "pane");
    stage.with(stage.folder(room, at(1.3, 0, -6)), Decal{.size = {0.8, 0.8, 2}, .material = "paint"});
    stage.light(room, at(-2, 1, -3.5), {.intensity = 10});

    constexpr double height = 3;
    constexpr double distance = 1500;
    const Layers parallel = draw(stage.scene, orthographic({}, height));
    Eye afar = eye_at(at(0, 0, distance));
    afar.camera.fov_degrees = glm::degrees(2 * std::atan(height / 2 / (distance + 4)));
    Layers narrow = draw(stage.scene, afar);
    for (float& depth : narrow.depth) depth -= distance;
    const Difference difference = compare(parallel, narrow);
    EXPECT_LT(std::max({difference.depth, difference.normal, difference.radiance}), 0.02) << difference;
    EXPECT_GT(std::count(parallel.hops.begin(), parallel.hops.end(), 1U), 5000);
}

TEST(Twins, AgreeThroughAnOrthographicLensWithEveryEffectOn) {
    const Transform poses[] = {at(0.9, 1.6, 2.5, {-15, 20, 0}), at(0, 1.1, 1.5), at(1.5, 2, 2, {-30, 50, 10})};
    for (const Transform& pose : poses) {
        std::vector<Layers> seen;
        for (const bool folded : {false, true}) {
            Twin twin(folded ? std::optional(at(-30, 4, 9, {70, -40, 15})) : std::nullopt);
            twin.light(twin.far, at(-1, 2.5, -3), {.intensity = 6, .range = 2.9});
            seen.push_back(draw_at(twin.scene, 0, orthographic(twin.eye(pose), 2.1), unjittered));
        }
        EXPECT_GT(std::count(seen[1].hops.begin(), seen[1].hops.end(), 1U), 2000);
        EXPECT_LT(compare(seen[0], seen[1]).worst(), 0.003) << compare(seen[0], seen[1]);
    }
}

} // namespace
} // namespace fold::test
