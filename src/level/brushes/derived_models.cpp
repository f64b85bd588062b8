#include "level/brushes/derived_models.hpp"

#include "scene/erased.hpp"
#include "scene/loading.hpp"

namespace fold {
namespace {

std::shared_ptr<Model> model_of_meshes(const Scene& scene, std::span<const csg::BrushMesh> meshes, bool unseen_too) {
    static const auto plain = std::make_shared<const Material>();
    auto model = std::make_shared<Model>();
    model->derived = true;
    model->nodes.emplace_back();
    for (const csg::BrushMesh& each : meshes) {
        if (!each.drawn && !unseen_too) continue;
        const std::shared_ptr<const Material> material = scene.material(each.material);
        model->parts.push_back({.mesh = each.mesh, .material = material ? material : plain});
        model->bounds.add(each.mesh->bounds);
    }
    return model;
}

dmat4 moved_matrix(const Scene& scene, ObjectId object) {
    return scene.runtime_pose(object) != nullptr ? to_matrix(scene.transform(object))
                                                 : scene.parent_from_object(object);
}

} // namespace

const void* find_authored(const Scene& scene, ObjectId object, const detail::ComponentType& type) {
    const void* value = find_component(scene, object, type);
    if (value == nullptr || type.type != typeid(ModelInstance)) return value;
    const auto& shown = *static_cast<const ModelInstance*>(value);
    return shown.path.empty() && shown.model && shown.model->derived ? nullptr : value;
}

bool has_own_model(const Scene& scene, ObjectId object) {
    const auto* shown = scene.get<ModelInstance>(object);
    return shown != nullptr && (!shown->path.empty() || (shown->model && !shown->model->derived));
}

void show_derived(Scene& scene, ObjectId object, const std::shared_ptr<const Model>& model) {
    const auto* shown = scene.get<ModelInstance>(object);
    if (has_own_model(scene, object) || (shown != nullptr ? shown->model : nullptr) == model) return;
    const Unrecorded unrecorded(scene);
    const ModelInstance instance{.model = model};
    put_component(scene, object, detail::component_type<ModelInstance>(), model ? &instance : nullptr);
}

std::shared_ptr<const Model> derived_model(const Scene& scene, std::span<const csg::BrushMesh> meshes) {
    if (meshes.empty()) return nullptr;
    const std::shared_ptr<Model> model = model_of_meshes(scene, meshes, false);
    if (model->parts.size() < meshes.size()) model->solid = model_of_meshes(scene, meshes, true);
    return model;
}

std::shared_ptr<const Model> lone_model(const Scene& scene, const Brush& brush, const Transform& transform) {
    const dmat4 matrix = to_matrix(transform);
    const csg::PlacedBrush placed(brush, matrix, csg::texture_from_object(brush, matrix));
    return derived_model(scene, csg::meshes_of(placed, csg::carve(placed, {}), placed.pieces.size() > 1));
}

Siblings siblings_of(const Scene& scene, ObjectId object, const Brush& brush) {
    const ObjectId parent = scene.parent(object);
    const Siblings own{parent, moved_matrix(scene, object), to_matrix(scene.transform(object))};
    if (!brush.subtract || !brush.cuts_parent || !parent || scene.get<Space>(parent) != nullptr) return own;
    return {scene.parent(parent), moved_matrix(scene, parent) * own.from_object,
            to_matrix(scene.transform(parent)) * own.from_authored};
}

} // namespace fold
