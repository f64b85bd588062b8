#pragma once

#include <foldspace/scene/scene.hpp>

/// The level format as data, for tools that treat every component alike. Values are JSON text, spelt as in a level.
namespace fold {

enum class FieldType {
    boolean,
    integer,
    number,
    vector2,
    vector3,
    color,       ///< Three linear numbers.
    color_alpha, ///< Four.
    text,
    choice,     ///< One of `choices`.
    file,       ///< A path, to a file with one of the endings in `choices`.
    material,   ///< A material's name.
    object,     ///< An object's id.
    link,       ///< A link's name.
    group,      ///< An object with `fields` of its own: fog, a sky, a texture.
    links,      ///< An object from link names to link names.
    graph,      ///< A path, or a material graph in place.
    parameters, ///< An object from names to between one and four numbers.
};

struct FieldInfo {
    std::string key;
    FieldType type = FieldType::number;
    std::string description;
    std::string default_json;
    bool optional = false;      ///< It may be unset, which is spelt null.
    double minimum = -infinity; ///< Of each number. Both ends are allowed.
    double maximum = infinity;
    std::vector<std::string> choices;
    std::vector<FieldInfo> fields;
};

struct ComponentInfo {
    std::string key;
    std::string description;
    std::vector<FieldInfo> fields;
    bool free_form = false; ///< Its value is any JSON, and is set whole. Only "data" is.
};

/// Every component that a level can hold, in the order in which they are saved.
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

/// The same for a material and for the root environment.
std::optional<std::string> material_json(const Scene& scene, std::string_view name);
Result<> set_material_json(Scene& scene, const std::string& name, std::string_view json);
std::string environment_json(const Scene& scene);
Result<> set_environment_json(Scene& scene, std::string_view json);

/// The JSON Schema of level files.
std::string level_schema();

} // namespace fold
