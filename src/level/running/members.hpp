#pragma once

#include "core/json.hpp"

#include <foldspace/level/level.hpp>
#include <foldspace/scene/field_info.hpp>

/// A level as one of its objects, the `asker`, sees it. Inside an instance, the instance's own names come first.
namespace fold {

ObjectId find_from(const Scene& scene, ObjectId asker, std::string_view id);

/// What the scene calls an object, a material or a link. Text of any other kind stays as it is.
std::string name_from(const Level& level, ObjectId asker, FieldType kind, const std::string& name);

/// Adds an object that is written as in the asker's level file. Whatever `check` would say of it is an error.
Result<ObjectId> spawn_object(Level& level, ObjectId asker, Json entry);

/// Loads what the object's paths name, and fails with the first that cannot be read.
Result<> load_files_of(Level& level, ObjectId object);

/// Makes the streamed instances that an object is in stay loaded, as an edit of theirs that keeps their members.
void keep_loaded(Level& level, ObjectId member);

} // namespace fold
