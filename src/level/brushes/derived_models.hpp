#pragma once

#include "assets/brush/scrap_meshes.hpp"

#include <foldspace/scene/scene.hpp>

/// The models that a level builds for brushes and for tiled boxes.
namespace fold {

/// As `find_component`, but a derived model counts as none. It is what saving and editing see.
const void* find_authored(const Scene& scene, ObjectId object, const detail::ComponentType& type);

/// Whether the object has a `model` of the author's, which a derived one must not replace.
bool has_own_model(const Scene& scene, ObjectId object);

/// Gives an object a derived model, or with null takes it away. It does nothing if that is so already.
void show_derived(Scene& scene, ObjectId object, const std::shared_ptr<const Model>& model);

/// With the scene's materials. Null for no meshes.
std::shared_ptr<const Model> derived_model(const Scene& scene, std::span<const csg::BrushMesh> meshes);

/// The model of a brush that nothing cuts or covers.
std::shared_ptr<const Model> lone_model(const Scene& scene, const Brush& brush, const Transform& transform);

/// Where a brush is among the brushes that it cuts or is cut by.
struct Siblings {
    ObjectId parent;
    dmat4 from_object{1}; ///< Now, with its `motion`. A running world's pose does not count.
    dmat4 from_authored{1};
};
Siblings siblings_of(const Scene& scene, ObjectId object, const Brush& brush);

} // namespace fold
