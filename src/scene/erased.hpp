#pragma once

#include <foldspace/scene/scene.hpp>

/// A scene's components, for code that knows their types only at run time.
namespace fold {

/// Null if the object lacks it or the id is stale.
const void* find_component(const Scene& scene, ObjectId object, const detail::ComponentType& type);
/// Null removes it. The object must be live, and the value is not checked.
void put_component(Scene& scene, ObjectId object, const detail::ComponentType& type, const void* value);
/// As `Scene::with`.
std::span<const ObjectId> objects_with(const Scene& scene, const detail::ComponentType& type);
/// The types that at least one object has, declared or not.
std::vector<const detail::ComponentType*> component_types_in(const Scene& scene);

} // namespace fold
