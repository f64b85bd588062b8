#pragma once

#include "script/lua/sandbox.hpp"

#include <foldspace/core/math.hpp>

#include <optional>

namespace fold::script {

inline constexpr const char* vector_type = "Vector";
inline constexpr const char* rotation_type = "Rotation";

/// Two to four numbers.
struct LuaVector {
    dvec4 numbers{0};
    int size = 3;
    /// The call in which it was read from a key, or 0. Until that call ends, setting one of its numbers sets the key.
    std::uint64_t read_in = 0;
};

void push_vector(lua_State* lua, const LuaVector& vector);
inline void push_vector(lua_State* lua, const dvec3& vector) {
    push_vector(lua, LuaVector{dvec4(vector, 0)});
}
/// For a vector that was read from the key at index 2 of the object or proxy at index 1.
void push_vector_of_key(lua_State* lua, LuaVector vector);
void push_rotation(lua_State* lua, const dquat& rotation);

/// Null for any other value.
LuaVector* as_vector(lua_State* lua, int index);
const dquat* as_rotation(lua_State* lua, int index);

/// These also take lists, and tables with x, y and z. They raise a Lua error, which calls the value `what`, for
/// anything else and for numbers that are not finite.
dvec3 to_vector(lua_State* lua, int index, const char* what);
/// Three numbers are degrees, and four a quaternion.
dquat to_rotation(lua_State* lua, int index, const char* what);

void open_vectors(lua_State* lua);

} // namespace fold::script
