#pragma once

#include "scene/field_values.hpp"

#include <foldspace/scene/scene.hpp>

/// The fields of declared components that name something. `kind` is `FieldType::object`, `material` or `link`.
namespace fold {

using NameMap = std::function<std::string(const std::string&)>;

/// Calls `visit` with each such field of an object's components that is not empty.
void for_each_name(const Scene& scene, ObjectId object, FieldType kind,
                   const std::function<void(const Field&, const std::string&)>& visit);

/// The objects whose components have such a field, each once.
std::vector<ObjectId> objects_naming(const Scene& scene, FieldType kind);

/// Replaces each such name in a value, the empty ones too. Returns whether any changed.
bool map_names(const Record& record, void* value, FieldType kind, const NameMap& mapped);
/// The same in every component of an object. Returns whether it has any such field.
bool map_names(Scene& scene, ObjectId object, FieldType kind, const NameMap& mapped);

} // namespace fold
