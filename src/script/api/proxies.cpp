// Reading and setting the keys of objects, and of their parts.
#include "scene/erased.hpp"
#include "scene/field_values.hpp"
#include "script/api/bindings.hpp"
#include "script/api/objects.hpp"
#include "script/api/values.hpp"
#include "script/rules.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <bit>

namespace fold::script {
namespace {

constexpr const char* object_type = "Object";
constexpr std::size_t longest_key = 1024;

/// Its user values are the proxy that it is a part of, if any, and its key there. That of a material is its name.
struct Proxy {
    ObjectId object;
};

struct Address {
    Subject subject;
    KeyPath path;
};

Address address_of(lua_State* lua, int index) {
    Address address{{static_cast<const Proxy*>(luaL_checkudata(lua, index, keys_type))->object}};
    for (lua_pushvalue(lua, index); !lua_isnil(lua, -1); lua_remove(lua, -2)) {
        lua_getiuservalue(lua, -1, 2);
        address.path.emplace(address.path.begin(), text_at(lua, -1));
        lua_pop(lua, 1);
        lua_getiuservalue(lua, -1, 1);
    }
    lua_pop(lua, 1);
    if (address.subject.object) return address;
    address.subject.material = address.path.front();
    address.path.erase(address.path.begin());
    return address;
}

/// `whole` is the index of the proxy that it is a part of, or 0.
void push_proxy(lua_State* lua, ObjectId object, int whole, std::string_view key) {
    new (lua_newuserdatauv(lua, sizeof(Proxy), 2)) Proxy{object};
    luaL_setmetatable(lua, keys_type);
    push_text(lua, key);
    lua_setiuservalue(lua, -2, 2);
    if (whole == 0) return;
    lua_pushvalue(lua, whole);
    lua_setiuservalue(lua, -2, 1);
}

std::string key_at(lua_State* lua, int index) {
    if (lua_isinteger(lua, index) != 0) return std::to_string(lua_tointeger(lua, index));
    if (lua_type(lua, index) != LUA_TSTRING) luaL_error(lua, "a key cannot be a %s", luaL_typename(lua, index));
    if (lua_rawlen(lua, index) > longest_key) luaL_error(lua, "a key cannot be so long");
    return std::string(text_at(lua, index));
}

bool is_vector(const Field* field) {
    constexpr std::array types{FieldType::vector2, FieldType::vector3, FieldType::color, FieldType::color_alpha};
    return field != nullptr && std::ranges::find(types, field->type) != types.end();
}

/// Pushes a field without going through JSON. Returns false for one that has keys of its own.
bool push_plain_field(lua_State* lua, const Field& field, const void* component) {
    const void* value = value_of(field, component);
    const int top = lua_gettop(lua);
    if (value == nullptr) {
        lua_pushnil(lua);
    } else if (field.storage == Storage::choice) {
        push_text(lua, field.choices.at(field.chosen(value)));
    } else {
        visit_plain_value(field, value, [&]<class Value>(const Value& typed) {
            if constexpr (std::is_same_v<Value, bool>) {
                lua_pushboolean(lua, typed ? 1 : 0);
            } else if constexpr (std::is_integral_v<Value>) {
                lua_pushinteger(lua, typed);
            } else if constexpr (std::is_floating_point_v<Value>) {
                // An endless range is spelt null.
                std::isfinite(typed) ? lua_pushnumber(lua, typed) : lua_pushnil(lua);
            } else if constexpr (std::is_same_v<Value, std::string>) {
                push_text(lua, typed);
            } else if constexpr (requires { typed.x; }) {
                LuaVector vector{.size = Value::length()};
                for (int axis = 0; axis < vector.size; ++axis) vector.numbers[axis] = typed[axis];
                push_vector_of_key(lua, vector);
            }
        });
    }
    return lua_gettop(lua) > top;
}

bool push_body_motion(lua_State* lua, const Address& at) {
    const bool is_spin = at.path.back() == "spin_degrees";
    if (at.path.front() != "body" || (!is_spin && at.path.back() != "velocity")) return false;
    const std::optional<BodyState> body = rules_of(lua).world.physics().body(at.subject.object);
    if (body) push_vector_of_key(lua, {dvec4(is_spin ? body->spin_degrees : body->velocity, 0)});
    return body.has_value();
}

int read_proxy(lua_State* lua) {
    const Scene& scene = rules_of(lua).scene();
    Address at = address_of(lua, 1);
    at.path.push_back(key_at(lua, 2));
    const Field* field = value_or_throw(field_at(at.subject, at.path));
    if (field != nullptr && at.subject.object && at.path.size() == 2) {
        const void* component = find_component(scene, at.subject.object, *find_record(at.path.front())->type);
        if (component == nullptr) return 0;
        if (push_body_motion(lua, at) || push_plain_field(lua, *field, component)) return 1;
    }
    const Json value = read_key(scene, at.subject, at.path);
    if (const std::optional<LuaVector> vector = is_vector(field) ? vector_in(value) : std::nullopt)
        push_vector_of_key(lua, *vector);
    else if (value.is_structured())
        push_proxy(lua, at.subject.object, 1, at.path.back());
    else
        push_json(lua, value);
    return 1;
}

int write_at(lua_State* lua, const Address& at) {
    const bool is_free_form = at.path.front() == "data" || std::ranges::count(at.path, "properties") > 0;
    Rules& rules = rules_of(lua);
    const Json value = to_json(lua, 3, is_free_form ? Spelling::plain : Spelling::level);
    value_or_throw(rules.write(rules.asker(), at.subject, at.path, value));
    return 0;
}

int write_proxy(lua_State* lua) {
    Address at = address_of(lua, 1);
    at.path.push_back(key_at(lua, 2));
    return write_at(lua, at);
}

int proxy_length(lua_State* lua) {
    const Json value = value_of_keys(lua, 1);
    lua_pushinteger(lua, value.is_array() ? static_cast<lua_Integer>(value.size()) : 0);
    return 1;
}

/// It goes through a copy.
int proxy_pairs(lua_State* lua) {
    lua_getglobal(lua, "pairs");
    push_json(lua, value_of_keys(lua, 1));
    lua_call(lua, 1, 3);
    return 3;
}

int proxy_text(lua_State* lua) {
    push_text(lua, value_of_keys(lua, 1).dump(-1, ' ', false, Json::error_handler_t::replace));
    return 1;
}

bool is_a_scripts_own(std::string_view key) {
    return key == "state" || key == "properties";
}

void push_own_key(lua_State* lua, ObjectId object, const std::string& key) {
    const Scene& scene = rules_of(lua).scene();
    if (key == "parent") return rules_of(lua).push_object(lua, scene.parent(object));
    if (key == "position" || key == "rotation" || key == "scale") {
        const Transform now = present_transform(scene, object);
        const dvec3 numbers = key == "position" ? now.position
                              : key == "scale"  ? now.scale
                                                : degrees_from_rotation(now.rotation);
        return push_vector_of_key(lua, {dvec4(numbers, 0)});
    }
    const Json value = read_key(scene, {object}, {key});
    return value.is_structured() ? push_proxy(lua, object, 0, key) : push_json(lua, value);
}

int read_object(lua_State* lua) {
    if (push_method(lua, "Object:")) return 1;
    const Scene& scene = rules_of(lua).scene();
    const ObjectId object = as_object(lua, 1).value_or(ObjectId{});
    const std::string key = key_at(lua, 2);
    if (key == "id") {
        push_text(lua, id_at(lua, 1));
    } else if (!scene.contains(object) || is_a_scripts_own(key)) {
        lua_pushnil(lua);
    } else if (std::ranges::find(own_keys, key) != own_keys.end()) {
        push_own_key(lua, object, key);
    } else {
        if (find_component(scene, object, *value_or_throw(component_named(key))->type) == nullptr) return 0;
        push_proxy(lua, object, 0, key);
    }
    return 1;
}

int write_object(lua_State* lua) {
    const std::string key = key_at(lua, 2);
    if (!is_a_scripts_own(key)) return write_at(lua, {{to_object(lua, 1)}, {key}});
    lua_rawset(lua, 1);
    return 0;
}

/// Beside text, an object is its id.
int join_object(lua_State* lua) {
    for (const int index : {1, 2}) luaL_tolstring(lua, index, nullptr);
    lua_concat(lua, 2);
    return 1;
}

int object_text(lua_State* lua) {
    push_text(lua, id_at(lua, 1));
    return 1;
}

} // namespace

void push_object_table(lua_State* lua, ObjectId object, std::string_view id) {
    lua_createtable(lua, 0, 4);
    lua_pushinteger(lua, std::bit_cast<lua_Integer>(object));
    lua_rawsetp(lua, -2, &handle_key);
    push_text(lua, id);
    lua_rawsetp(lua, -2, &id_key);
    luaL_setmetatable(lua, object_type);
}

std::optional<ObjectId> as_object(lua_State* lua, int index) {
    if (!lua_istable(lua, index)) return std::nullopt;
    const bool is_object = lua_rawgetp(lua, index, &handle_key) == LUA_TNUMBER;
    const lua_Integer handle = lua_tointeger(lua, -1);
    lua_pop(lua, 1);
    return is_object ? std::optional(std::bit_cast<ObjectId>(handle)) : std::nullopt;
}

std::string id_at(lua_State* lua, int index) {
    const Scene& scene = rules_of(lua).scene();
    if (const ObjectId object = as_object(lua, index).value_or(ObjectId{}); scene.contains(object))
        return scene.id(object);
    lua_rawgetp(lua, index, &id_key);
    std::string last(text_at(lua, -1));
    lua_pop(lua, 1);
    return last;
}

void push_shared_keys(lua_State* lua, const std::string& material) {
    push_proxy(lua, {}, 0, material);
}

Json value_of_keys(lua_State* lua, int index) {
    const Address at = address_of(lua, index);
    return read_key(rules_of(lua).scene(), at.subject, at.path);
}

void open_objects(lua_State* lua) {
    luaL_newmetatable(lua, object_type);
    set_metamethods(lua, {{"__index", read_object},
                          {"__newindex", write_object},
                          {"__tostring", object_text},
                          {"__concat", join_object}});
    luaL_newmetatable(lua, keys_type);
    set_metamethods(lua, {{"__index", read_proxy},
                          {"__newindex", write_proxy},
                          {"__len", proxy_length},
                          {"__pairs", proxy_pairs},
                          {"__tostring", proxy_text}});
    lua_pop(lua, 2);
}

} // namespace fold::script
