#include "script/api/vectors.hpp"

#include "script/api/bindings.hpp"
#include "script/api/objects.hpp"
#include "script/rules.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace fold::script {
namespace {

/// The numbers of a vector, a list, or a table with x, y and z.
std::optional<LuaVector> numbers_at(lua_State* lua, int index) {
    if (const LuaVector* vector = as_vector(lua, index)) return *vector;
    const bool is_proxy = luaL_testudata(lua, index, keys_type) != nullptr;
    if (!lua_istable(lua, index) && !is_proxy) return std::nullopt;
    index = lua_absindex(lua, index);
    const bool is_list = lua_geti(lua, index, 1) != LUA_TNIL;
    lua_pop(lua, 1);
    LuaVector found{.size = 0};
    for (const char* name : {"x", "y", "z", "w"}) {
        const int type = is_list ? lua_geti(lua, index, found.size + 1) : lua_getfield(lua, index, name);
        const double number = lua_tonumber(lua, -1);
        lua_pop(lua, 1);
        if (type != LUA_TNUMBER) break;
        found.numbers[found.size++] = number;
    }
    return found.size >= 2 ? std::optional(found) : std::nullopt;
}

LuaVector operand(lua_State* lua, int index) {
    if (lua_type(lua, index) == LUA_TNUMBER) return {dvec4(lua_tonumber(lua, index)), 0};
    const std::optional<LuaVector> vector = numbers_at(lua, index);
    if (!vector) luaL_error(lua, "a vector cannot be combined with a %s", luaL_typename(lua, index));
    return vector.value_or(LuaVector{});
}

int push_result(lua_State* lua, dvec4 numbers, int size) {
    for (int unused = size; unused < 4; ++unused) numbers[unused] = 0;
    push_vector(lua, LuaVector{numbers, size});
    return 1;
}

template <class Operation>
int combine(lua_State* lua) {
    const LuaVector left = operand(lua, 1);
    const LuaVector right = operand(lua, 2);
    return push_result(lua, Operation()(left.numbers, right.numbers), std::max(left.size, right.size));
}

LuaVector& own_vector(lua_State* lua) {
    return *static_cast<LuaVector*>(luaL_checkudata(lua, 1, vector_type));
}

const dquat& own_rotation(lua_State* lua) {
    return *static_cast<const dquat*>(luaL_checkudata(lua, 1, rotation_type));
}

/// Which number the key at index 2 names, or 4 for none.
int axis_named(lua_State* lua) {
    if (lua_isinteger(lua, 2) != 0) {
        const lua_Integer place = lua_tointeger(lua, 2);
        return place >= 1 && place <= 4 ? static_cast<int>(place - 1) : 4;
    }
    const std::string_view key = lua_type(lua, 2) == LUA_TSTRING ? text_at(lua, 2) : "";
    const std::size_t found = key.size() == 1 ? std::string_view("xyzwrgba").find(key) : std::string_view::npos;
    return found != std::string_view::npos ? static_cast<int>(found % 4) : 4;
}

int read_vector(lua_State* lua) {
    const LuaVector& vector = own_vector(lua);
    if (const int axis = axis_named(lua); axis < vector.size)
        lua_pushnumber(lua, vector.numbers[axis]);
    else if (!push_method(lua, "Vector:"))
        lua_pushnil(lua);
    return 1;
}

int write_vector(lua_State* lua) {
    LuaVector& vector = own_vector(lua);
    const int axis = axis_named(lua);
    if (axis >= vector.size) return luaL_error(lua, "this vector has no number %s", luaL_tolstring(lua, 2, nullptr));
    vector.numbers[axis] = luaL_checknumber(lua, 3);
    if (vector.read_in != rules_of(lua).call_number()) return 0;
    lua_getiuservalue(lua, 1, 1);
    lua_getiuservalue(lua, 1, 2);
    lua_pushvalue(lua, 1);
    lua_settable(lua, -3);
    return 0;
}

int negate_vector(lua_State* lua) {
    return push_result(lua, -own_vector(lua).numbers, own_vector(lua).size);
}

int vectors_are_equal(lua_State* lua) {
    const LuaVector* left = as_vector(lua, 1);
    const LuaVector* right = as_vector(lua, 2);
    lua_pushboolean(lua, left && right && left->size == right->size && left->numbers == right->numbers);
    return 1;
}

int vector_size(lua_State* lua) {
    lua_pushinteger(lua, own_vector(lua).size);
    return 1;
}

int vector_text(lua_State* lua) {
    const LuaVector& vector = own_vector(lua);
    push_text(lua, fmt::format("({:g})", fmt::join(std::span(&vector.numbers.x, vector.size), ", ")));
    return 1;
}

int make_vector(lua_State* lua) {
    const int count = lua_gettop(lua);
    if (count == 1) {
        const LuaVector given = operand(lua, 1);
        return push_result(lua, given.numbers, given.size == 0 ? 3 : given.size);
    }
    dvec4 numbers(0);
    for (int axis = 0; axis < std::min(count, 4); ++axis) numbers[axis] = luaL_checknumber(lua, axis + 1);
    return push_result(lua, numbers, count == 0 ? 3 : std::min(count, 4));
}

int vector_length(lua_State* lua) {
    lua_pushnumber(lua, glm::length(own_vector(lua).numbers));
    return 1;
}

int vector_unit(lua_State* lua) {
    const LuaVector& vector = own_vector(lua);
    const double length = glm::length(vector.numbers);
    return push_result(lua, length > 0 ? vector.numbers / length : vector.numbers, vector.size);
}

int vector_dot(lua_State* lua) {
    lua_pushnumber(lua, glm::dot(own_vector(lua).numbers, operand(lua, 2).numbers));
    return 1;
}

int vector_cross(lua_State* lua) {
    push_vector(lua, glm::cross(dvec3(own_vector(lua).numbers), to_vector(lua, 2, "other")));
    return 1;
}

int vector_lerp(lua_State* lua) {
    const LuaVector& from = own_vector(lua);
    return push_result(lua, glm::mix(from.numbers, operand(lua, 2).numbers, luaL_checknumber(lua, 3)), from.size);
}

int vector_toward(lua_State* lua) {
    const LuaVector& from = own_vector(lua);
    const dvec4 goal = operand(lua, 2).numbers;
    const double step = luaL_checknumber(lua, 3);
    const double left = glm::distance(from.numbers, goal);
    return push_result(lua, left <= step ? goal : glm::mix(from.numbers, goal, step / left), from.size);
}

dvec3 direction_at(lua_State* lua, int index, const char* what) {
    const dvec3 direction = to_vector(lua, index, what);
    if (!(glm::length(direction) > 0)) luaL_error(lua, "%s cannot be zero", what);
    return glm::normalize(direction);
}

int rotation_of_degrees(lua_State* lua) {
    if (lua_gettop(lua) > 1) {
        make_vector(lua);
        lua_replace(lua, 1);
    }
    push_rotation(lua, to_rotation(lua, 1, "degrees"));
    return 1;
}

int rotation_around(lua_State* lua) {
    push_rotation(lua, glm::angleAxis(glm::radians(luaL_checknumber(lua, 2)), direction_at(lua, 1, "axis")));
    return 1;
}

int rotation_looking(lua_State* lua) {
    const dvec3 up = lua_isnoneornil(lua, 2) ? dvec3(0, 1, 0) : direction_at(lua, 2, "up");
    push_rotation(lua, look_rotation(direction_at(lua, 1, "direction"), up));
    return 1;
}

int read_rotation(lua_State* lua) {
    if (!push_method(lua, "Rotation:")) lua_pushnil(lua);
    return 1;
}

int rotate(lua_State* lua) {
    if (const dquat* second = as_rotation(lua, 2))
        push_rotation(lua, own_rotation(lua) * *second);
    else
        push_vector(lua, own_rotation(lua) * to_vector(lua, 2, "what is turned"));
    return 1;
}

int rotation_inverse(lua_State* lua) {
    push_rotation(lua, glm::conjugate(own_rotation(lua)));
    return 1;
}

int rotation_slerp(lua_State* lua) {
    push_rotation(lua, glm::slerp(own_rotation(lua), to_rotation(lua, 2, "other"), luaL_checknumber(lua, 3)));
    return 1;
}

int rotation_degrees(lua_State* lua) {
    push_vector(lua, degrees_from_rotation(own_rotation(lua)));
    return 1;
}

int rotation_text(lua_State* lua) {
    const dvec3 degrees = degrees_from_rotation(own_rotation(lua));
    push_text(lua, fmt::format("rotation({:g}, {:g}, {:g})", degrees.x, degrees.y, degrees.z));
    return 1;
}

bool are_usable(const LuaVector& vector) {
    return glm::all(glm::lessThanEqual(glm::abs(vector.numbers), dvec4(detail::largest_number)));
}

} // namespace

void push_vector(lua_State* lua, const LuaVector& vector) {
    new (lua_newuserdatauv(lua, sizeof(LuaVector), vector.read_in != 0 ? 2 : 0)) LuaVector(vector);
    luaL_setmetatable(lua, vector_type);
}

void push_vector_of_key(lua_State* lua, LuaVector vector) {
    vector.read_in = rules_of(lua).call_number();
    push_vector(lua, vector);
    for (const int index : {1, 2}) {
        lua_pushvalue(lua, index);
        lua_setiuservalue(lua, -2, index);
    }
}

void push_rotation(lua_State* lua, const dquat& rotation) {
    new (lua_newuserdatauv(lua, sizeof(dquat), 0)) dquat(rotation);
    luaL_setmetatable(lua, rotation_type);
}

LuaVector* as_vector(lua_State* lua, int index) {
    return static_cast<LuaVector*>(luaL_testudata(lua, index, vector_type));
}

const dquat* as_rotation(lua_State* lua, int index) {
    return static_cast<const dquat*>(luaL_testudata(lua, index, rotation_type));
}

dvec3 to_vector(lua_State* lua, int index, const char* what) {
    const LuaVector vector = numbers_at(lua, index).value_or(LuaVector{.size = 0});
    if (vector.size != 3)
        luaL_error(lua, "%s must be a vector or three numbers, such as {1, 2, 3}, and is a %s", what,
                   luaL_typename(lua, index));
    if (!are_usable(vector)) luaL_error(lua, "%s must be finite, and within 1e12", what);
    return dvec3(vector.numbers);
}

dquat to_rotation(lua_State* lua, int index, const char* what) {
    const dquat* given = as_rotation(lua, index);
    const LuaVector vector = given != nullptr ? LuaVector{{given->x, given->y, given->z, given->w}, 4}
                                              : numbers_at(lua, index).value_or(LuaVector{.size = 0});
    const bool is_quaternion = vector.size == 4 && glm::length(vector.numbers) > 0;
    if ((vector.size != 3 && !is_quaternion) || !are_usable(vector))
        luaL_error(lua, "%s must be a rotation, three angles in degrees, or a quaternion", what);
    if (!is_quaternion) return rotation_from_degrees(dvec3(vector.numbers));
    return glm::normalize(dquat(vector.numbers.w, dvec3(vector.numbers)));
}

void open_vectors(lua_State* lua) {
    luaL_newmetatable(lua, vector_type);
    set_metamethods(lua, {{"__index", read_vector},
                          {"__newindex", write_vector},
                          {"__add", combine<std::plus<>>},
                          {"__sub", combine<std::minus<>>},
                          {"__mul", combine<std::multiplies<>>},
                          {"__div", combine<std::divides<>>},
                          {"__unm", negate_vector},
                          {"__eq", vectors_are_equal},
                          {"__len", vector_size},
                          {"__tostring", vector_text}});
    luaL_newmetatable(lua, rotation_type);
    set_metamethods(lua, {{"__index", read_rotation}, {"__mul", rotate}, {"__tostring", rotation_text}});
    lua_pop(lua, 2);
}

std::span<const Binding> vector_bindings() {
    static constexpr Binding bindings[] = {
        {"vector", "x?: number|Numbers; y?: number; z?: number; w?: number", "Vector",
         "A vector of these numbers, or a copy of a vector or a list.", make_vector},
        {"Vector:length", "", "number", "Its length.", vector_length},
        {"Vector:unit", "", "Vector", "The same direction at length 1. Zero stays zero.", vector_unit},
        {"Vector:dot", "other: Numbers", "number", "The dot product.", vector_dot},
        {"Vector:cross", "other: Numbers", "Vector", "The cross product.", vector_cross},
        {"Vector:lerp", "other: Numbers; share: number", "Vector", "That share of the way to another.", vector_lerp},
        {"Vector:toward", "goal: Numbers; step: number", "Vector", "At most one step nearer to a goal.", vector_toward},
        {"rotation.degrees", "x: number|Numbers; y?: number; z?: number", "Rotation",
         "Degrees about X, Y and Z, as in a level.", rotation_of_degrees},
        {"rotation.around", "axis: Numbers; degrees: number", "Rotation", "A right-handed turn.", rotation_around},
        {"rotation.looking", "direction: Numbers; up?: Numbers", "Rotation",
         "The turn that points -Z along a direction.", rotation_looking},
        {"Rotation:inverse", "", "Rotation", "The turn back.", rotation_inverse},
        {"Rotation:slerp", "other: Turn; share: number", "Rotation", "That share of the way to another.",
         rotation_slerp},
        {"Rotation:degrees", "", "Vector", "Degrees about X, Y and Z, as in a level.", rotation_degrees},
    };
    return bindings;
}

} // namespace fold::script
