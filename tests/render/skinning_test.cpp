#include "scene/posing.hpp"
#include "stage.hpp"
#include "support/limb.hpp"
#include "support/random.hpp"

#include <foldspace/scene/animation.hpp>

#include <gtest/gtest.h>

namespace fold::test {
namespace {

/// It shows a vertex's tangent, its colour and both its sets of UVs.
Material telltale_material() {
    Material material{.specular = 0, .double_sided = true};
    const auto stripes = std::make_shared<Image>(
        Image{2, 2, {255, 40, 40, 255, 40, 255, 40, 255, 40, 40, 255, 255, 255, 255, 255, 255}});
    material.texture(TextureSlot::base_color) = {.image = stripes};
    material.texture(TextureSlot::occlusion) = {.image = stripes, .uv_set = 1};
    material.texture(TextureSlot::normal) = {.image = std::make_shared<Image>(Image{1, 1, {210, 90, 215, 255}})};
    return material;
}

/// A still model of what the CPU makes of an object's pose.
std::shared_ptr<const Model> frozen(const Scene& scene, ObjectId object) {
    const Model& model = *scene.get<ModelInstance>(object)->model;
    const Model::Part& part = model.parts[0];
    const std::span<const std::uint32_t> triangles = part.mesh->triangles();
    return make_model(must(make_mesh(deform(model, part, pose_of_model(scene, object, scene.time())),
                                     {triangles.begin(), triangles.end()}, Derive::nothing)),
                      *part.material);
}

TEST(Skinning, OnTheGpuEqualsTheCpusInEveryAttribute) {
    Random random(1);
    Stage stage;
    Stage reference;
    const std::shared_ptr<const Model> model = limb(telltale_material());
    std::vector<std::pair<ObjectId, ObjectId>> pairs;
    for (int index = 0; index < 20; ++index) {
        // Some lie across the picture's edge, where bounds that were too small would cull them.
        const Transform place{random.point(1) * dvec3(4, 2.4, 0.5) + dvec3(0, 0, -3.5),
                              random.rotation(),
                              {index % 3 == 0 ? -1 : 1, 1, 1}};
        const ObjectId object = stage.with(stage.folder({}, place), ModelInstance{.model = model, .animation = "bend"});
        must(seek_clip(stage.scene, object, random.between(0, 1), 0));
        if (index % 2 == 0) must(play_clip(stage.scene, object, "wave", {.part = "shoulder", .weight = 0.5}));
        pairs.emplace_back(object, reference.folder({}, place));
    }
    for (Stage* each : {&stage, &reference}) {
        must(each->scene.set_root_environment({.ambient = vec3(0.5F)}));
        each->box({}, at(0, 0, -6), {30, 30, 0.1});
        each->light({}, at(0, 0, 0, {-20, 30, 0}), {.type = LightType::directional, .intensity = 2});
    }
    const Layers early = draw(stage.scene, {});
    const Layers seen = draw_at(stage.scene, 0.4, {});
    for (const auto& [object, copy] : pairs) reference.with(copy, ModelInstance{.model = frozen(stage.scene, object)});
    const Difference difference = compare(draw(reference.scene, {}), seen);
    EXPECT_LT(std::max({difference.depth, difference.normal, difference.radiance}), 0.003) << difference;
    EXPECT_GT(difference.velocity, 0.1);
    EXPECT_GT(compare(early, seen).radiance, 0.1);
}

TEST(Skinning, OfACharacterHalfWayThroughAnOpeningEqualsItsTwins) {
    std::vector<Layers> frames[2];
    for (const bool is_folded : {false, true}) {
        Twin twin(is_folded ? std::optional(at(9, -3, 40, {25, 130, -60})) : std::nullopt);
        twin.light(twin.near, at(1, 2.4, 1.5), {.intensity = 10});
        const ObjectId arm = twin.with(twin.folder({}), ModelInstance{.model = limb(), .animation = "bend"});
        const ObjectId held = twin.with(twin.box(arm, {}, dvec3(0.5), "red"), Bone{"hand"});
        for (const double z : {0.3, 0.1, -0.1, -0.3}) {
            twin.scene.set_time(twin.scene.time() + 0.05);
            twin.put_in_the_door(arm, at(0, 0.7, z, {0, 5, 5}));
            frames[is_folded].push_back(draw(twin.scene, twin.eye(at(0.7, 1.7, 1.8, {-25, 25, 0}))));
            EXPECT_GT(pixels_showing(frames[is_folded].back(), arm), 100U);
            EXPECT_GT(pixels_showing(frames[is_folded].back(), held), 20U);
        }
    }
    for (std::size_t frame = 0; frame < frames[0].size(); ++frame) {
        const Difference difference = compare(frames[0][frame], frames[1][frame]);
        EXPECT_LT(std::max({difference.depth, difference.normal, difference.velocity}), 0.003)
            << frame << ": " << difference;
        EXPECT_LT(difference.radiance, 0.02) << frame;
    }
}

TEST(Skinning, CostsNothingAndHasNoVelocityWhileAPoseHolds) {
    Stage stage;
    stage.light({}, at(0, 2, 0), {.intensity = 10});
    const ObjectId arm = stage.with(stage.folder({}, at(0, 0, -2, {0, 90, 0})), ModelInstance{.model = limb()});
    must(play_clip(stage.scene, arm, "bend"));
    const auto fastest = [](const Layers& layers) {
        return glm::length(std::ranges::max(layers.velocity, {}, [](const vec2& each) { return glm::length(each); }));
    };
    EXPECT_GT(fastest(draw_at(stage.scene, 0.25, {})), 0.5);
    must(pause_clip(stage.scene, arm, true));
    for (const double time : {0.5, 0.6, 0.7}) {
        stage.scene.set_time(time);
        EXPECT_LT(fastest(draw(stage.scene, {})), 1e-3) << time;
    }
    const FrameStats stats = must(renderer().stats());
    EXPECT_EQ(stats.rows_resolved, 0U);
    EXPECT_EQ(stats.shadow_pages_drawn, 0U);
}

} // namespace
} // namespace fold::test
