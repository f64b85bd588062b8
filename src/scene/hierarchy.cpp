#include "scene/hierarchy.hpp"

#include "scene/state.hpp"

namespace fold {

std::vector<ObjectId> subtree_of(const Scene& scene, ObjectId object) {
    return scene.state().subtree(object);
}

ObjectId carrier_of(const Scene& scene, ObjectId object) {
    return scene.state().carrier(object);
}

bool has_runtime_poses(const Scene& scene) {
    return !scene.state().runtime_poses.empty();
}

void prefetch_transform(const Scene& scene, std::uint32_t row) {
    scene.state().prefetch_transform(row);
}

} // namespace fold
