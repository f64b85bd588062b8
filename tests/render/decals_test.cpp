#include "pictures.hpp"
#include "support/random.hpp"

#include <gtest/gtest.h>

namespace fold::test {
namespace {

/// A grey wall three metres before the eye, in an ambient light of 1.
struct Wall : Stage {
    Wall() {
        scene.set_root_environment({.ambient = vec3(1)});
        box({}, at(0, 0, -3.1), {20, 20, 0.2});
        lambert("red", {1, 0, 0});
    }

    ObjectId decal(const Transform& transform, const std::string& material, double side = 1, ObjectId parent = {}) {
        return with(folder(parent, transform), Decal{.size = {side, side, 0.2}, .material = material});
    }

    testing::AssertionResult shows(double x, double y, vec3 expected) const {
        const Layers layers = draw(scene, {});
        const vec3 seen = layers.radiance[pixel_of(layers, {x, y, -3})];
        if (glm::distance(seen, expected) < 0.01F) return testing::AssertionSuccess();
        return testing::AssertionFailure() << seen.r << ", " << seen.g << ", " << seen.b;
    }
};

TEST(Decals, PaintOnlyWhatFacesThemInsideTheirBoxAndTheirSpace) {
    Wall wall;
    wall.decal(at(-2, 0, -3), "red");
    wall.decal(at(-1, 0, -2.85), "red");
    wall.decal(at(0, 0, -3, {0, 180, 0}), "red");
    wall.decal(at(1, 0, -3), "red", 1, wall.space());
    EXPECT_TRUE(wall.shows(-2.4, 0.4, {1, 0, 0}));
    EXPECT_TRUE(wall.shows(-2.4, 0.6, vec3(0.5F)));
    for (const double x : {-1, 0, 1}) EXPECT_TRUE(wall.shows(x, 0, vec3(0.5F))) << x;
}

TEST(Decals, ShowTheirTextureUprightWithItsAlpha) {
    Wall wall;
    Material material{.base_color = vec4(1), .specular = 0};
    material.texture(TextureSlot::base_color) = {
        .image = std::make_shared<Image>(Image{2, 2, {255, 0, 0, 255, 0, 255, 0, 255, 0, 0, 255, 102, 0, 0, 0, 0}}),
        .sampler = {.nearest = true}};
    wall.scene.set_material("picture", material);
    wall.decal(at(0, 0, -3), "picture", 2);
    EXPECT_TRUE(wall.shows(-0.5, 0.5, {1, 0, 0}));
    EXPECT_TRUE(wall.shows(0.5, 0.5, {0, 1, 0}));
    EXPECT_TRUE(wall.shows(-0.5, -0.5, {0.3F, 0.3F, 0.7F}));
    EXPECT_TRUE(wall.shows(0.5, -0.5, vec3(0.5F)));
    material.alpha_mode = AlphaMode::mask;
    wall.scene.set_material("picture", material);
    EXPECT_TRUE(wall.shows(-0.5, -0.5, vec3(0.5F)));
}

TEST(Decals, BringTheirNormalsAndTheirGlow) {
    Wall wall;
    Material material{.base_color = {0, 0, 0, 1}, .specular = 0, .emissive = {0, 2, 0}};
    material.texture(TextureSlot::normal) = {.image = std::make_shared<Image>(Image{1, 1, {204, 128, 230, 255}})};
    wall.scene.set_material("sign", material);
    wall.decal(at(0, 0, -3, {0, 0, 90}), "sign");
    EXPECT_TRUE(wall.shows(0, 0, {0, 2, 0}));
    const Layers layers = must(renderer().layers());
    EXPECT_LT(glm::distance(layers.normal[centre_of(layers)], vec3(0, 0.6F, 0.8F)), 0.01F);
}

TEST(Decals, FollowTheScene) {
    Wall wall;
    const ObjectId holder = wall.folder({});
    const ObjectId decal = wall.decal(at(0, 0, -3), "red", 1, holder);
    EXPECT_TRUE(wall.shows(0, 0, {1, 0, 0}));
    must(wall.scene.set_transform(holder, at(2, 0, 0)));
    EXPECT_TRUE(wall.shows(0, 0, vec3(0.5F)));
    must(wall.scene.set_visible(holder, false));
    EXPECT_TRUE(wall.shows(2, 0, vec3(0.5F)));
    must(wall.scene.set_visible(holder, true));
    EXPECT_TRUE(wall.shows(2, 0, {1, 0, 0}));
    must(wall.scene.destroy(decal));
    EXPECT_TRUE(wall.shows(2, 0, vec3(0.5F)));
}

TEST(Decals, HundredsLieInTheOrderThatTheyWereMade) {
    Wall wall;
    Random random(6);
    wall.scene.set_material("0", {.base_color = {1, 0, 0, 0.3F}, .specular = 0});
    wall.scene.set_material("1", {.base_color = {0, 1, 0, 0.3F}, .specular = 0});
    std::vector<dvec2> centres;
    for (int index = 0; index < 300; ++index) {
        centres.emplace_back(random.between(-2, 2), random.between(-1, 1));
        wall.decal(at(centres.back().x, centres.back().y, -3), std::to_string(index % 2), 0.5);
    }
    const Layers layers = draw(wall.scene, {});
    const double metres_a_pixel = 3 / focal_length(plain.height);
    int wrong = 0;
    for (int y = 0; y < 96; y += 3) {
        for (int x = 0; x < 160; x += 3) {
            const dvec2 point = dvec2(x - 79.5, 47.5 - y) * metres_a_pixel;
            vec3 expected(0.5F);
            for (std::size_t index = 0; index < centres.size(); ++index)
                if (std::abs(point.x - centres[index].x) < 0.25 && std::abs(point.y - centres[index].y) < 0.25)
                    expected = glm::mix(expected, index % 2 == 0 ? vec3(1, 0, 0) : vec3(0, 1, 0), 0.3F);
            wrong += glm::distance(layers.radiance[y * 160 + x], expected) > 0.01F ? 1 : 0;
        }
    }
    EXPECT_LE(wrong, 1);
}

TEST(Decals, AreSeenThroughAnOpeningAsInTheTwinHoweverFarAway) {
    Random random(7);
    for (const double distance : {50.0, 1e7}) {
        Twin whole;
        Twin folded(random.pose(distance));
        const Transform pose = at(0.2, 1.5, 1, {-30, 0, 0});
        const Layers bare = draw(folded.scene, folded.eye(pose));
        for (Twin* twin : {&whole, &folded})
            twin->with(twin->folder(twin->far, at(0, 0, -1.2, {-90, 25, 0})), Decal{.material = "blue"});
        const Layers seen = draw(folded.scene, folded.eye(pose));
        EXPECT_LT(compare(draw(whole.scene, whole.eye(pose)), seen).radiance, 0.001);
        EXPECT_GT(compare(bare, seen).radiance, 0.02);
    }
}

} // namespace
} // namespace fold::test
