#pragma once

#include "core/json.hpp"
#include "scene/component_table.hpp"

#include <foldspace/level/level.hpp>

#include <span>

/// Reading and setting any key of the level format by its path, for scripts and connections alike.
namespace fold::script {

/// What has keys: an object, a material, or with neither the root's environment.
struct Subject {
    ObjectId object;
    std::string material;
};

/// An item of a list is named by its number from 1, or by x, y, z or w.
using KeyPath = std::vector<std::string>;

KeyPath split_key(std::string_view dotted);

/// The keys of an object that are not components.
inline constexpr std::array<std::string_view, 8> own_keys{"id",       "name",  "parent",  "position",
                                                          "rotation", "scale", "visible", "data"};

/// Fails with "unknown-key", and names the key that was likely meant.
Result<const Record*> component_named(std::string_view key);

/// The declared field that a path ends at. Null for a whole component, an object's own key, or a part of a value.
Result<const Field*> field_at(const Subject& subject, const KeyPath& path);

/// An object's transform. For one that the running world has moved, it is where it is now.
Transform present_transform(const Scene& scene, ObjectId object);

/// Null where there is nothing.
Json read_key(const Scene& scene, const Subject& subject, const KeyPath& path);

/// Null restores a default, or removes a component. Names are looked up as `asker` sees them.
Result<> write_key(Level& level, ObjectId asker, const Subject& subject, const KeyPath& path, const Json& value);

} // namespace fold::script
