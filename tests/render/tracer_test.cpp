#include "ray_rooms.hpp"

#include <gtest/gtest.h>

#include <numbers>

namespace fold::test {
namespace {

TEST(Tracer, FindsEveryBounceInAFurnace) {
    Stage stage;
    stage.scene.set_material("warm", {.base_color = {0.7F, 0.7F, 0.7F, 1}, .specular = 0, .emissive = vec3(0.3F)});
    shut_room(stage, {}, {3, 3, 4}, "warm");
    stage.box({}, at(0.5, 0.5, -1, {10, 30, 0}), dvec3(0.8), "warm");
    EXPECT_NEAR(mean_of(still(stage.scene, eye_at(at(0, 1.5, 1)), traced, 8)), 0.3 / (1 - 0.7), 0.02);
}

/// Over a black floor under a black sky nothing bounces, so paths must find what the rasteriser does.
TEST(Tracer, LightsEveryKindOfMaterialAsTheRasteriserDoes) {
    const std::vector<Material> materials{
        {.base_color = {0.8F, 0.5F, 0.2F, 1}, .metallic = 1, .roughness = 0.5F},
        {.base_color = {0.2F, 0.3F, 0.8F, 1}, .clearcoat = 1, .clearcoat_roughness = 0.4F},
        {.base_color = {0.2F, 0.1F, 0.1F, 1}, .sheen_color = {0.8F, 0.4F, 0.4F}, .sheen_roughness = 0.5F},
        {.metallic = 1, .roughness = 0.4F, .anisotropy = 0.8F, .anisotropy_rotation = 1},
        {.base_color = {0.9F, 0.2F, 0.1F, 0.6F}, .alpha_mode = AlphaMode::blend}};
    for (std::size_t index = 0; index < materials.size(); ++index) {
        Stage stage;
        stage.scene.set_root_environment({.background = vec3(0.1F), .ambient = vec3(0), .fog = Fog{vec3(0), 0.1}});
        stage.scene.set_material("tried", materials[index]);
        stage.with(stage.folder({}, at(0, 0, -1.5, {60, 0, 0})), Primitive{Shape::plane, dvec3(5), "tried"});
        stage.light({}, at(0.5, 1, -0.5), {.intensity = 3});
        stage.light({}, at(-1, 0.5, 0, {-20, -30, 0}), {.type = LightType::spot, .intensity = 6, .outer_degrees = 30});
        stage.light({}, at(0, 0, 0, {-50, 40, 0}), {.type = LightType::directional, .intensity = 0.5});
        const Layers raster = draw(stage.scene, {}, {.width = traced.width, .height = traced.height, .plain = true});
        EXPECT_LT(blocks_apart(still(stage.scene, {}, traced, 6), raster), 0.05) << index;
    }
}

TEST(Tracer, LightsABladeOfGrassFromBehindAsTheRasteriserDoes) {
    const auto corner = [](float x, float y) { return Vertex{.position = {x, y, 0}, .normal = {0, 0.8F, 0.6F}}; };
    const auto blade = must(make_mesh({corner(-9, -9), corner(9, -9), corner(0, 9)}, {0, 1, 2}, Derive::tangents));
    Stage stage;
    stage.scene.set_root_environment({.background = vec3(0), .ambient = vec3(0)});
    stage.with(stage.folder({}, at(0, 0, -2)), ModelInstance{.model = make_model(blade, {.specular = 0})});
    stage.light({}, at(0, 0, 0, {-70, 180, 0}), {.type = LightType::directional, .intensity = 3});
    const Layers raster = draw(stage.scene, {}, {.width = traced.width, .height = traced.height, .plain = true});
    EXPECT_GT(mean_of(raster), 0.1);
    EXPECT_LT(blocks_apart(still(stage.scene, {}, traced, 1), raster), 0.05);
}

TEST(Tracer, ShowsAGraphsColourAndItsHolesAndTheirShadows) {
    Stage stage;
    auto graph = std::make_shared<MaterialGraph>();
    graph->code = "void evaluate_graph(SurfacePoint p, SurfacePoint px, SurfacePoint py, inout SurfaceInputs s) {\n"
                  "s.base_color = vec4(0, 0, 0, step(0.0, p.space_position.x)); s.emissive = vec3(0, 0, 1); }";
    stage.scene.set_material("half", {.specular = 0, .alpha_mode = AlphaMode::mask, .graph = graph});
    stage.with(stage.folder({}, at(0, 0, -2, {90, 0, 0})), Primitive{Shape::plane, {8, 1, 0.7}, "half"});
    stage.box({}, at(0, 0, -4), {20, 20, 0.1});
    stage.light({}, at(0, 1, 0), {.intensity = 30});
    const Layers raster = draw(stage.scene, {}, {.width = traced.width, .height = traced.height, .plain = true});
    EXPECT_LT(blocks_apart(still(stage.scene, {}, traced, 4), raster), 0.06);
}

TEST(Tracer, GivesTheSameLightThroughAnOpeningAndThroughOneThatResizes) {
    const DaylitTwin whole;
    const Layers expected = still(whole.scene, whole.inside(), traced, 24);
    Transform halved = elsewhere;
    halved.scale = dvec3(0.5);
    for (const Transform& far_pose : {elsewhere, halved}) {
        DaylitTwin folded(far_pose);
        Portal door = *folded.scene.get<Portal>(folded.entry);
        door.resize = true;
        folded.with(folded.entry, door);
        EXPECT_LT(blocks_apart(still(folded.scene, folded.inside(), traced, 24), expected), 0.1);
        door.passes_light = false;
        folded.with(folded.entry, door);
        EXPECT_GT(blocks_apart(still(folded.scene, folded.inside(), traced, 2), expected), 0.3);
    }
}

TEST(Tracer, FindsASmallGlowInEveryPixelWithFewPathsAlsoBehindADoorAndInAMirror) {
    for (const bool mirror : {false, true}) {
        Stage stage;
        stage.scene.set_material("spark", {.base_color = vec4(0, 0, 0, 1), .specular = 0, .emissive = vec3(1e4F)});
        stage.lambert("dark", vec3(0.05F));
        stage.box({}, at(0, 0, -1.05), {9, 9, 0.1}, "dark");
        // Behind the eye, and turned from the wall, so that only the opening shows it.
        ObjectId beyond;
        stage.portal({}, at(0, 0, 2, {0, 180, 0}), {.link = "door", .width = 6, .height = 6, .mirror = mirror});
        if (!mirror) {
            beyond = stage.space();
            stage.portal(beyond, at(0, 0, 2, {0, 180, 0}), {.link = "door", .width = 6, .height = 6});
        }
        stage.with(stage.folder(beyond, at(0, 0, 1, {90, 0, 0})), Primitive{Shape::plane, dvec3(0.02), "spark"});
        const Layers layers = still(stage.scene, {}, traced, 16);
        const double at_four_metres = 0.05 * 1e4 * 0.02 * 0.02 / 16 / std::numbers::pi;
        EXPECT_NEAR(mean_of(layers), 0.97 * at_four_metres, 0.06 * at_four_metres) << mirror;
        EXPECT_LT(std::ranges::count(layers.radiance, vec3(0)), 3) << mirror;
    }
}

TEST(Tracer, KeepsTheRasterisersOtherLayersAndRepeatsToTheBit) {
    const DaylitTwin twin(elsewhere);
    const Eye eye = twin.eye(at(0.3, 1.4, 3));
    const Layers first = still(twin.scene, eye, traced, 2);
    const Layers raster = draw(twin.scene, eye, {.width = traced.width, .height = traced.height, .plain = true});
    EXPECT_LT(compare(first, raster).depth, 0.002);
    EXPECT_EQ(first.hops, raster.hops);
    EXPECT_EQ(first.radiance, still(twin.scene, eye, traced, 2).radiance);
}

} // namespace
} // namespace fold::test
