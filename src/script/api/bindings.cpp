#include "script/api/bindings.hpp"

#include "core/failure.hpp"
#include "script/api/objects.hpp"
#include "script/api/vectors.hpp"

#include <exception>

namespace fold::script {
namespace {

int call_guarded(lua_State* lua) {
    try {
        return lua_tocfunction(lua, lua_upvalueindex(1))(lua);
    } catch (const Failure& failure) {
        if (failure.error().code == "script-limit") Sandbox::of(lua).refuse(failure.what());
        return luaL_error(lua, "%s", failure.what());
    } catch (const std::exception& failure) {
        return luaL_error(lua, "%s", failure.what());
    }
}

/// A type's methods are in the registry, under its name and a colon.
void bind(lua_State* lua, const Binding& binding) {
    const std::string name = binding.name;
    const std::size_t mark = name.find_first_of(".:");
    lua_pushglobaltable(lua);
    if (mark != std::string::npos) {
        const bool is_method = name[mark] == ':';
        luaL_getsubtable(lua, is_method ? LUA_REGISTRYINDEX : -1, name.substr(0, is_method ? mark + 1 : mark).c_str());
    }
    push_guarded(lua, binding.function);
    lua_setfield(lua, -2, name.substr(mark + 1).c_str());
    lua_settop(lua, 0);
}

} // namespace

void push_guarded(lua_State* lua, lua_CFunction function, void* extra) {
    lua_pushcfunction(lua, function);
    lua_pushlightuserdata(lua, extra);
    lua_pushcclosure(lua, call_guarded, 2);
}

void set_metamethods(lua_State* lua, std::initializer_list<luaL_Reg> functions) {
    for (const luaL_Reg& each : functions) {
        push_guarded(lua, each.func);
        lua_setfield(lua, -2, each.name);
    }
    lua_pushboolean(lua, 0);
    lua_setfield(lua, -2, "__metatable");
}

bool push_method(lua_State* lua, const char* type) {
    lua_getfield(lua, LUA_REGISTRYINDEX, type);
    lua_pushvalue(lua, 2);
    if (lua_rawget(lua, -2) != LUA_TNIL) return true;
    lua_pop(lua, 2);
    return false;
}

void open_api(lua_State* lua) {
    for (const std::span<const Binding> bindings : all_bindings())
        for (const Binding& binding : bindings) bind(lua, binding);
    open_vectors(lua);
    open_objects(lua);
    open_world(lua);
    lua_settop(lua, 0);
}

} // namespace fold::script
