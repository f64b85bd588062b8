#pragma once

#include <foldspace/core/data.hpp>
#include <foldspace/scene/field_info.hpp>
#include <foldspace/scene/scene.hpp>

/// The level format as data, for tools that treat every component alike. Values are JSON text, spelt as in a level.
namespace fold {

/// Every component that a level can hold, registered ones too, in the order in which they are saved.
std::span<const ComponentInfo> component_kinds();
std::span<const FieldInfo> material_fields();
/// Those of the root environment, which are also those of the component "space".
std::span<const FieldInfo> environment_fields();

/// A component with every field, defaults included. Nothing if the object lacks it, or the key or the id is unknown.
std::optional<std::string> component_json(const Scene& scene, ObjectId object, std::string_view key);
/// Sets the fields that `json` names, at any depth, and keeps the others; null restores a field's default. The
/// component is added if it is missing. On an error nothing changes. `Level::reconcile` then loads what a new path
/// names.
Result<> set_component_json(Scene& scene, ObjectId object, std::string_view key, std::string_view json);
Result<> remove_component(Scene& scene, ObjectId object, std::string_view key);

/// An object's `data`. Null if it has none, or the id is stale.
Data data_of(const Scene& scene, ObjectId object);
Result<> set_data(Scene& scene, ObjectId object, const Data& data);

/// As `component_json` and `set_component_json`, for a material and for the root environment.
std::optional<std::string> material_json(const Scene& scene, std::string_view name);
Result<> set_material_json(Scene& scene, const std::string& name, std::string_view json);
std::string environment_json(const Scene& scene);
Result<> set_environment_json(Scene& scene, std::string_view json);

/// The JSON Schema of level files.
std::string level_schema();

} // namespace fold
