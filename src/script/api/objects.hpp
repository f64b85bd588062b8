#pragma once

#include "script/keys.hpp"
#include "script/lua/sandbox.hpp"

/// An object is a table whose keys are the level format's. A component, or any part with keys of its own, is a proxy
/// that reads and sets them in the scene.
namespace fold::script {

inline constexpr const char* keys_type = "Keys";

void push_object_table(lua_State* lua, ObjectId object, std::string_view id);
/// Nothing for any other value. The object may have been removed.
std::optional<ObjectId> as_object(lua_State* lua, int index);
/// Of an object's table, also once it is removed.
std::string id_at(lua_State* lua, int index);
/// An object or an id. It raises a Lua error for anything else, and for one that does not exist.
ObjectId to_object(lua_State* lua, int index);

/// A proxy for a material, or with no name for the root's environment.
void push_shared_keys(lua_State* lua, const std::string& material);
/// What a proxy stands for now.
Json value_of_keys(lua_State* lua, int index);

/// A place is a table with a space and a position, and a pose also has a rotation and a scale. An object stands for
/// its own. What is left out is taken from `otherwise`.
void push_place(lua_State* lua, const Place& place);
void push_pose(lua_State* lua, const Pose& pose);
Pose to_pose(lua_State* lua, int index, const Pose& otherwise = {});

/// Where an object is at this step.
Pose pose_now(lua_State* lua, ObjectId object);

void open_objects(lua_State* lua);
void open_world(lua_State* lua);

} // namespace fold::script
