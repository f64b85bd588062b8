#pragma once

#include "script/lua/sandbox.hpp"

#include <array>
#include <span>

/// Every function that scripts can call is declared once. The bindings and the annotations both follow from that.
namespace fold::script {

struct Binding {
    /// As a script writes it: "wait", "world.find", or "Object:place" for a method.
    const char* name;
    /// In the language server's notation, with "; " between them: "id: string; reach?: number".
    const char* parameters;
    const char* results;
    const char* help;
    lua_CFunction function;
};

std::span<const Binding> vector_bindings();
std::span<const Binding> object_bindings();
std::span<const Binding> motion_bindings();
std::span<const Binding> animation_bindings();
std::span<const Binding> sound_bindings();
std::span<const Binding> query_bindings();
std::span<const Binding> world_bindings();

inline auto all_bindings() {
    return std::array{world_bindings(),     query_bindings(), object_bindings(), motion_bindings(),
                      animation_bindings(), sound_bindings(), vector_bindings()};
}

/// Pushes a function that turns the C++ exceptions of another into Lua's errors.
/// `extra` is its second upvalue.
void push_guarded(lua_State* lua, lua_CFunction function, void* extra = nullptr);
/// Gives the metatable on the stack these functions, and hides it from scripts.
void set_metamethods(lua_State* lua, std::initializer_list<luaL_Reg> functions);
/// Pushes a type's method by the name at index 2. Returns false, and pushes nothing, if it has none.
bool push_method(lua_State* lua, const char* type);

/// Gives a sandbox every binding, and the metatables of the values that they return.
void open_api(lua_State* lua);

} // namespace fold::script
