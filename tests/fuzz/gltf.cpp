#include "assets/animation.hpp"
#include "assets/gltf/import.hpp"

#include <cassert>

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    fold::AssetLibrary library;
    const auto model = fold::import_gltf({data, data + size}, "model.glb", library);
    if (!model) return 0;
    const auto* animation = model->animations.empty() ? nullptr : &model->animations.front();
    const fold::ModelPose pose = fold::pose_model(*model, animation, 0.4, true);
    for (const fold::Model::Part& part : model->parts) {
        for (const std::uint32_t index : part.mesh->indices) assert(index < part.mesh->vertices.size());
        if (fold::deforms(part)) fold::deform(*model, part, pose);
    }
    return 0;
}
