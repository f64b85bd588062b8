#include "stage.hpp"

#include <foldspace/assets/library.hpp>

#include <gtest/gtest.h>

namespace fold::test {
namespace {

const double focal = focal_length(plain.height);

TEST(Surfaces, ShowEachPartOfATextureInItsPlaceAndDecodeItsColours) {
    Stage stage;
    Material chart{.base_color = vec4(1), .unlit = true};
    chart.texture(TextureSlot::base_color) = {
        .image =
            std::make_shared<Image>(Image{2, 2, {255, 0, 0, 255, 0, 255, 0, 255, 0, 0, 255, 255, 188, 188, 188, 255}}),
        .sampler = {.nearest = true}};
    stage.scene.set_material("chart", chart);
    stage.box({}, at(0, 0, -3), {2, 2, 1e-6}, "chart");
    const Layers seen = draw(stage.scene, {});
    EXPECT_EQ(seen.radiance[pixel_of(seen, {-0.2, 0.8, -3})], vec3(1, 0, 0));
    EXPECT_EQ(seen.radiance[pixel_of(seen, {0.8, 0.2, -3})], vec3(0, 1, 0));
    EXPECT_EQ(seen.radiance[pixel_of(seen, {-0.8, -0.2, -3})], vec3(0, 0, 1));
    EXPECT_NEAR(seen.radiance[pixel_of(seen, {0.2, -0.8, -3})].x, 0.5, 0.01);
}

TEST(Surfaces, KeepTheCutOutOfAMaskWhenTheyTransmit) {
    Stage stage;
    stage.scene.set_root_environment({.background = vec3(1), .ambient = vec3(0)});
    Material leaf{.base_color = vec4(1), .specular = 0, .transmission = 0.25F, .alpha_mode = AlphaMode::mask};
    leaf.texture(TextureSlot::base_color) = {
        .image = std::make_shared<Image>(Image{2, 1, {255, 255, 255, 100, 255, 255, 255, 150}}),
        .sampler = {.nearest = true}};
    stage.scene.set_material("leaf", leaf);
    stage.box({}, at(0, 0, -3), {2, 2, 1e-6}, "leaf");
    const Layers seen = draw(stage.scene, {});
    EXPECT_NEAR(seen.radiance[pixel_of(seen, {-0.5, 0, -3})].g, 1, 0.002);
    EXPECT_NEAR(seen.radiance[pixel_of(seen, {0.5, 0, -3})].g, 0.25, 0.002);
}

TEST(Surfaces, ScaleTheirCoatsNormalMap) {
    const auto highlight = [](std::uint8_t red, float scale) {
        Stage stage;
        Material coated{.base_color = {0, 0, 0, 1},
                        .specular = 0,
                        .clearcoat = 1,
                        .clearcoat_roughness = 0.4F,
                        .clearcoat_normal_scale = scale};
        coated.texture(TextureSlot::clearcoat_normal) = {
            .image = std::make_shared<Image>(Image{1, 1, {red, 128, 230, 255}})};
        stage.scene.set_material("coated", coated);
        stage.box({}, at(0, 0, -3), {2, 2, 0.1}, "coated");
        stage.light({}, {}, {.type = LightType::directional, .intensity = 10});
        const Layers seen = draw(stage.scene, {});
        return seen.radiance[centre_of(seen)].g;
    };
    const float flat = highlight(128, 1);
    EXPECT_LT(highlight(200, 1), flat / 10);
    EXPECT_NEAR(highlight(200, 0), flat, flat * 0.02);
}

TEST(Surfaces, ShowTheVariantThatEachObjectChoosesOfOneModel) {
    Model model = *make_model(primitive_mesh(Shape::box), {.base_color = {1, 0, 0, 1}, .unlit = true});
    model.variants = {"green"};
    model.parts[0].variant_materials[0] =
        std::make_shared<Material>(Material{.base_color = {0, 1, 0, 1}, .unlit = true});
    const auto chair = std::make_shared<const Model>(std::move(model));
    Stage stage;
    const ObjectId left = stage.with(stage.folder({}, at(-1, 0, -3)), ModelInstance{.model = chair});
    stage.with(stage.folder({}, at(1, 0, -3)), ModelInstance{.model = chair, .variant = "green"});
    Layers seen = draw(stage.scene, {});
    EXPECT_EQ(seen.radiance[pixel_of(seen, {-1, 0, -3})], vec3(1, 0, 0));
    EXPECT_EQ(seen.radiance[pixel_of(seen, {1, 0, -3})], vec3(0, 1, 0));
    stage.with(left, ModelInstance{.model = chair, .variant = "green"});
    seen = draw(stage.scene, {});
    EXPECT_EQ(seen.radiance[pixel_of(seen, {-1, 0, -3})], vec3(0, 1, 0));
}

TEST(Surfaces, WrapATextureAsItsSamplerSaysOnEachAxis) {
    // Red marks the right half of the image, and green the lower. The face shows from 1 to 2 each way.
    const auto image =
        std::make_shared<Image>(Image{2, 2, {0, 0, 0, 255, 255, 0, 0, 255, 0, 255, 0, 255, 255, 255, 0, 255}});
    const std::pair<Wrap, vec2> wraps[] = {{Wrap::repeat, {0, 1}}, {Wrap::clamp, {1, 1}}, {Wrap::mirror, {1, 0}}};
    Stage stage;
    stage.box({}, at(0, 0, -3), {2, 2, 1e-6}, "chart");
    for (const auto& [across, red] : wraps) {
        for (const auto& [down, green] : wraps) {
            Material chart{.base_color = vec4(1), .unlit = true};
            chart.texture(TextureSlot::base_color) = {
                .image = image, .sampler = {across, down, true}, .offset = vec2(1)};
            stage.scene.set_material("chart", chart);
            const Layers seen = draw(stage.scene, {});
            EXPECT_EQ(seen.radiance[pixel_of(seen, {-0.5, 0.5, -3})], vec3(red[0], green[0], 0));
            EXPECT_EQ(seen.radiance[pixel_of(seen, {0.5, -0.5, -3})], vec3(red[1], green[1], 0));
        }
    }
}

TEST(Surfaces, FilterATextureAlikeAtEdgesOfTrianglesAndKeepItSharpAtASlant) {
    // Red changes with every texel, and must blur away. Green has a step down the middle, which must stay.
    constexpr std::uint32_t side = 512;
    const auto image = std::make_shared<Image>(Image{side, side});
    for (std::uint32_t texel = 0; texel < side * side; ++texel) {
        const std::uint8_t red = (texel + texel / side) % 2 * 255;
        const std::uint8_t green = texel % side < side / 2 ? 0 : 255;
        image->rgba.insert(image->rgba.end(), {red, green, 255, 255});
    }
    for (const AlphaMode mode : {AlphaMode::opaque, AlphaMode::blend}) {
        Stage stage;
        Material chart{.base_color = vec4(1), .alpha_mode = mode, .unlit = true};
        chart.texture(TextureSlot::base_color) = {.image = image, .sampler = {Wrap::clamp, Wrap::clamp}};
        stage.scene.set_material("chart", chart);
        stage.with(stage.folder({}, at(0, 0, -6, {14, 0, 0})), Primitive{Shape::plane, {5, 1, 2}, "chart"});
        const Layers seen = draw(stage.scene, {});
        int shown = 0;
        int wrong = 0;
        for (std::size_t pixel = 0; pixel < seen.radiance.size(); ++pixel) {
            const vec3 color = seen.radiance[pixel];
            const double right = static_cast<double>(pixel % plain.width) + 0.5 - plain.width / 2.0;
            if (color.b < 0.5 || std::abs(right) < 2) continue;
            ++shown;
            wrong += std::abs(color.r - 0.5) > 0.03 || std::abs(color.g - (right > 0 ? 1.0 : 0.0)) > 0.08;
        }
        EXPECT_GT(shown, 300);
        EXPECT_EQ(wrong, 0);
    }
}

TEST(Surfaces, EachPointOfASpinningOneHasItsOwnVelocity) {
    Stage stage;
    stage.with(stage.box({}, at(0, 0, -3), {3, 3, 1e-6}), Motion{.spin_degrees = {0, 0, 60}});
    const Layers seen = draw_at(stage.scene, 0, {});
    const double speed = glm::radians(1.0) / 3 * focal;
    EXPECT_NEAR(seen.velocity[pixel_of(seen, {1, 0, -3})].y, -speed, 0.02);
    EXPECT_NEAR(seen.velocity[pixel_of(seen, {0, -1, -3})].x, speed, 0.02);
}

TEST(Surfaces, ShowTheirBacksOnlyWhenDoubleSidedEvenUnderANegativeScale) {
    for (const double flip : {1.0, -1.0}) {
        for (const bool double_sided : {false, true}) {
            Stage stage;
            stage.scene.set_material("sheet", {.double_sided = double_sided});
            const Transform pose{
                .position = {0, 0, -3}, .rotation = rotation_from_degrees({90, 0, 0}), .scale = {flip, 1, 1}};
            const ObjectId sheet =
                stage.with(stage.folder({}, pose), Primitive{.shape = Shape::plane, .material = "sheet"});
            const Layers front = draw(stage.scene, {});
            const Layers back = draw(stage.scene, eye_at(at(0, 0, -6, {0, 180, 0})));
            EXPECT_EQ(front.object[centre_of(front)], sheet);
            EXPECT_NEAR(front.normal[centre_of(front)].z, 1, 1e-3);
            EXPECT_NEAR(back.normal[centre_of(back)].z, double_sided ? 1 : 0, 1e-3);
        }
    }
}

Material striped(float level) {
    const auto graph = must(AssetLibrary().graph(R"({"nodes": [
        {"id": "where", "type": "object_position"}, {"id": "now", "type": "time"},
        {"id": "level", "type": "parameter", "value": 1},
        {"id": "drift", "type": "add", "a": "where", "b": "now"}, {"id": "wave", "type": "sin", "x": "drift"},
        {"id": "squared", "type": "multiply", "a": "wave", "b": "wave"},
        {"id": "colour", "type": "multiply", "a": "squared", "b": "level"}], "outputs": {"base_color": "colour"}})",
                                                 "."));
    return {.unlit = true, .graph = graph, .parameters = {{"level", vec4(level)}}};
}

TEST(Graphs, GiveTheSamePixelsDirectlyAndThroughTwoOpeningsAndMoveWithTime) {
    const auto picture = [](int hops, double time) {
        Stage stage;
        stage.scene.set_material("striped", striped(1));
        ObjectId room;
        for (int hop = 0; hop < hops; ++hop) {
            const Portal door{.link = std::to_string(hop), .width = 9, .height = 9};
            stage.portal(room, at(0, 0, -1.0 - hop), door);
            room = stage.folder(stage.space(), at(7, hop, 2, {50, 20, 70.0 * hop}));
            stage.portal(room, at(0, 0, -1.0 - hop, {0, 180, 0}), door);
        }
        stage.box(room, at(0, 0, -5, {20, 30, 0}), dvec3(3), "striped");
        return draw_at(stage.scene, time, {});
    };
    EXPECT_LT(compare(picture(0, 1.5), picture(2, 1.5)).radiance, 0.001);
    EXPECT_GT(compare(picture(2, 1.5), picture(2, 2)).radiance, 0.1);
}

TEST(Graphs, CompileOnceHoweverTheirParametersChange) {
    Stage stage;
    stage.scene.set_material("dim", striped(0.25F));
    stage.scene.set_material("bright", striped(1));
    stage.box({}, at(0, 0, -5), dvec3(3), "dim");
    stage.box({}, at(4, 0, -5), dvec3(1), "bright");
    stage.scene.set_time(1);
    const Layers before = draw(stage.scene, {});
    stage.scene.set_material("dim", striped(0.5F));
    const Layers after = draw(stage.scene, {});
    EXPECT_EQ(must(renderer().stats()).pipelines_compiled, 0U);
    EXPECT_GT(before.radiance[centre_of(before)].x, 0.01);
    EXPECT_NEAR(after.radiance[centre_of(after)].x, 2 * before.radiance[centre_of(before)].x, 1e-3);
}

/// A square that one animation slides along X at 1 m/s: by its node, by a joint, or by a morph target.
std::shared_ptr<const Model> sliding_square(const std::string& how) {
    auto mesh = std::make_shared<Mesh>(*primitive_mesh(Shape::plane));
    Model model{.nodes = {{}, {.weights = {0}}}, .parts = {{1, mesh, std::make_shared<Material>()}}};
    Model::Channel channel{.node = how == "joint" ? 0U : 1U, .times = {0, 4}, .values = {0, 0, 0, 4, 0, 0}};
    if (how == "joint") {
        mesh->influences.assign(mesh->vertices.size(), {.weights = {1, 0, 0, 0}});
        model.skins = {{{0}, {mat4(1)}}};
        model.parts[0].skin = 0;
    } else if (how == "morph") {
        mesh->targets = {{.positions = std::vector(mesh->vertices.size(), vec3(4, 0, 0))}};
        channel = {.node = 1, .target = Model::Channel::Target::weights, .times = {0, 4}, .values = {0, 1}};
    }
    model.animations = {{"slide", 4, {channel}}};
    return std::make_shared<Model>(std::move(model));
}

TEST(Animation, MovesBoundsShadowsAndVelocityThroughAnOpening) {
    for (const std::string how : {"node", "joint", "morph"}) {
        Stage stage;
        const ObjectId room = stage.space();
        stage.portal({}, at(0, 0, -1), {.link = "door", .width = 9, .height = 9});
        stage.portal(room, at(0, 0, -1, {0, 180, 0}), {.link = "door", .width = 9, .height = 9});
        stage.box(room, at(0, 0, -8), {30, 30, 0.1});
        stage.light(room, at(0, 0, 0, {0, 30, 0}), {.type = LightType::directional});
        const ObjectId square = stage.with(stage.folder(room, at(-3, 0, -4, {90, 0, 0})),
                                           ModelInstance{.model = sliding_square(how), .animation = "slide"});
        const dvec3 shadow(-4 * std::tan(glm::radians(30.0)), 0, -8);
        const Layers early = draw(stage.scene, {});
        EXPECT_GT(early.radiance[pixel_of(early, shadow)].x, 0.1) << how;
        stage.scene.set_time(3 - 1.0 / 60);
        draw(stage.scene, {});
        stage.scene.set_time(3);
        const Layers seen = draw(stage.scene, {});
        EXPECT_EQ(seen.object[centre_of(seen)], square) << how;
        EXPECT_NEAR(seen.velocity[centre_of(seen)].x, focal / 60 / 4, 2e-3) << how;
        EXPECT_EQ(seen.radiance[pixel_of(seen, shadow)].x, 0) << how;
    }
}

} // namespace
} // namespace fold::test
