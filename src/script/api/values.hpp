#pragma once

#include "core/json.hpp"
#include "script/api/vectors.hpp"

#include <foldspace/core/data.hpp>

/// Lua's values as JSON, and back. None of this runs a script's metamethods.
namespace fold::script {

enum class Spelling {
    plain,
    /// A table with just x, y and z is a list, except in the free-form keys.
    level,
    /// What JSON cannot hold, such as a function or a cycle, is null.
    lenient,
};

/// An object is its id. It throws a `Failure` for what JSON cannot hold.
Json to_json(lua_State* lua, int index, Spelling spelling = Spelling::plain);
void push_json(lua_State* lua, const Json& value);

/// Nothing unless it is a list of two to four numbers.
std::optional<LuaVector> vector_in(const Json& value);

Json json_of(const Data& data);
Data data_of(const Json& json);

} // namespace fold::script
