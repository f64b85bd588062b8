#include "builder.hpp"
#include "scenes.hpp"

#include <foldspace/assets/library.hpp>
#include <foldspace/scene/animation.hpp>

namespace fold::bench {

Setting characters(const std::filesystem::path& fox, int count) {
    constexpr int columns = 40;
    constexpr double apart = 0.9;
    Builder builder(false);
    const ObjectId field = builder.room();
    builder.box(field, {-60, -0.2, -80}, {60, 0, 10}, "plaster");
    builder.with(builder.folder(field, {.rotation = rotation_from_degrees({-40, 50, 0})}),
                 Light{.type = LightType::directional, .intensity = 3});
    const std::shared_ptr<const Model> model = must(AssetLibrary().model(fox));
    const AnimationBlend gaits{.name = "move", .clips = {{"stand", 0}, {"walk", 0.6}, {"trot", 1.6}, {"run", 3.6}}};
    for (int index = 0; index < count; ++index) {
        const int row = index / columns;
        const dvec3 position((index % columns - columns / 2.0) * apart, 0, -row * apart);
        const ObjectId object =
            builder.folder(field, {position, rotation_from_degrees({0, builder.between(0, 360), 0})});
        Animator animator{.blends = {gaits}, .playhead = {.offset = builder.between(0, 1)}};
        animator.blends[0].value = builder.between(0, 3.6);
        builder.with(builder.with(object, ModelInstance{.model = model, .animation = "move"}), animator);
    }
    const auto step = [](Scene& scene, int frame) {
        scene.set_time(frame / 60.0);
        return Eye{.pose = {to_matrix({{0, 13, 12}, rotation_from_degrees({-38, 0, 0})})}};
    };
    return {std::move(builder.scene), step};
}

} // namespace fold::bench
