// What every object can do, and places as Lua values.
#include "script/api/objects.hpp"

#include "level/running/members.hpp"
#include "script/api/bindings.hpp"
#include "script/api/vectors.hpp"
#include "script/rules.hpp"

#include <fmt/core.h>
#include <foldspace/scene/effect_components.hpp>

namespace fold::script {
namespace {

/// The object that a method is called on, which may have been removed.
ObjectId own_object(lua_State* lua) {
    const std::optional<ObjectId> object = as_object(lua, 1);
    if (!object) luaL_error(lua, "a method needs its object: write a colon before its name, and not a dot");
    return object.value_or(ObjectId{});
}

int object_place(lua_State* lua) {
    push_place(lua, pose_now(lua, to_object(lua, 1)).place());
    return 1;
}

int object_pose(lua_State* lua) {
    push_pose(lua, pose_now(lua, to_object(lua, 1)));
    return 1;
}

int object_exists(lua_State* lua) {
    lua_pushboolean(lua, rules_of(lua).scene().contains(own_object(lua)) ? 1 : 0);
    return 1;
}

int object_is_seen(lua_State* lua) {
    lua_pushboolean(lua, rules_of(lua).is_seen(own_object(lua)) ? 1 : 0);
    return 1;
}

int object_is_player(lua_State* lua) {
    lua_pushboolean(lua, rules_of(lua).actor_of(own_object(lua)) != nullptr ? 1 : 0);
    return 1;
}

int object_remove(lua_State* lua) {
    Rules& rules = rules_of(lua);
    const ObjectId object = own_object(lua);
    if (!rules.scene().contains(object)) return 0;
    for (const Actor& actor : rules.actors)
        for (ObjectId above = actor.object; rules.scene().contains(above); above = rules.scene().parent(above))
            if (above == object) return luaL_error(lua, "a player, and what it is inside, cannot be removed");
    keep_loaded(rules.level, object);
    value_or_throw(rules.editing().destroy(object));
    return 0;
}

int object_children(lua_State* lua) {
    Rules& rules = rules_of(lua);
    lua_Integer place = 0;
    const std::span<const ObjectId> children = rules.scene().children(to_object(lua, 1));
    lua_newtable(lua);
    for (const ObjectId child : children) {
        rules.push_object(lua, child);
        lua_rawseti(lua, -2, ++place);
    }
    return 1;
}

int object_send(lua_State* lua) {
    Rules& rules = rules_of(lua);
    const ObjectId object = own_object(lua);
    const std::string function(text_at(lua, 2));
    const int count = lua_gettop(lua) - 2;
    const auto move_arguments = [&](lua_State* thread) {
        if (lua_checkstack(thread, count) == 0) return 0;
        lua_xmove(lua, thread, count);
        return count;
    };
    return rules.send(rules.ruled(object), function, move_arguments, lua);
}

int object_after(lua_State* lua) {
    Rules& rules = rules_of(lua);
    const std::shared_ptr<Ruled> owner = rules.ruled(own_object(lua));
    const double seconds = luaL_checknumber(lua, 2);
    luaL_argcheck(lua, std::abs(seconds) <= detail::largest_number, 2, "the seconds must be finite");
    luaL_argexpected(lua, lua_type(lua, 3) == LUA_TSTRING, 3, "a function's name, which a save can keep,");
    if (!rules.scene().contains(own_object(lua))) return 0;
    if (!owner || !owner->file) return luaL_error(lua, "%s has no script", in_quotes(id_at(lua, 1)).c_str());
    if (owner->globals == LUA_NOREF) return 0;
    lua_rawgeti(lua, LUA_REGISTRYINDEX, owner->globals);
    lua_pushvalue(lua, 3);
    if (lua_rawget(lua, -2) != LUA_TFUNCTION)
        return luaL_error(lua, "the script has no global function %s", in_quotes(text_at(lua, 3)).c_str());
    lua_pop(lua, 2);
    rules.call_later(owner, std::max(seconds, 0.0), std::string(text_at(lua, 3)), lua, lua_gettop(lua) - 3);
    return 0;
}

int object_cancel(lua_State* lua) {
    rules_of(lua).cancel_timers(own_object(lua), text_at(lua, 2));
    return 0;
}

int object_partner(lua_State* lua) {
    Rules& rules = rules_of(lua);
    const std::shared_ptr<const Topology> topology = rules.scene().topology();
    const OpeningIndex opening = topology->find(to_object(lua, 1));
    rules.push_object(lua, opening != no_opening ? topology->exit_of(opening).portal : ObjectId{});
    return 1;
}

int object_burst(lua_State* lua) {
    const ObjectId object = to_object(lua, 1);
    const double count = luaL_checknumber(lua, 2);
    luaL_argcheck(lua, count >= 0 && count <= max_particles, 2, "the count is out of range");
    value_or_throw(fire_burst(rules_of(lua).editing(), object, static_cast<int>(count)));
    return 0;
}

SpaceId space_named(lua_State* lua, std::string_view name) {
    const Rules& rules = rules_of(lua);
    const ObjectId owner = find_from(rules.scene(), rules.asker(), name);
    const std::optional<SpaceId> space = rules.scene().find_space(owner ? rules.scene().id(owner) : name);
    if (!space) throw Failure("script-error", fmt::format("there is no space {}", in_quotes(name)));
    return *space;
}

} // namespace

ObjectId to_object(lua_State* lua, int index) {
    const Rules& rules = rules_of(lua);
    if (lua_type(lua, index) == LUA_TSTRING) {
        const ObjectId named = find_from(rules.scene(), rules.asker(), text_at(lua, index));
        if (!named) luaL_error(lua, "there is no object %s", in_quotes(text_at(lua, index)).c_str());
        return named;
    }
    const ObjectId object = as_object(lua, index).value_or(ObjectId{});
    if (!as_object(lua, index))
        luaL_error(lua, "an object is needed here, and this is a %s", luaL_typename(lua, index));
    if (!rules.scene().contains(object)) luaL_error(lua, "%s has been removed", in_quotes(id_at(lua, index)).c_str());
    return object;
}

Pose pose_now(lua_State* lua, ObjectId object) {
    const Rules& rules = rules_of(lua);
    const Actor* actor = rules.actor_of(object);
    return actor != nullptr ? feet_pose(*actor->character, rules.world.player()) : rules.scene().pose(object);
}

void push_place(lua_State* lua, const Place& place) {
    lua_createtable(lua, 0, 2);
    const Scene& scene = rules_of(lua).scene();
    push_text(lua, scene.has_space(place.space) ? scene.space_name(place.space) : "");
    lua_setfield(lua, -2, "space");
    push_vector(lua, place.position);
    lua_setfield(lua, -2, "position");
}

void push_pose(lua_State* lua, const Pose& pose) {
    push_place(lua, pose.place());
    const dmat4 rigid = rigid_pose(pose.space_from_local);
    push_rotation(lua, glm::quat_cast(rigid));
    lua_setfield(lua, -2, "rotation");
    push_vector(lua, -dvec3(rigid[2]));
    lua_setfield(lua, -2, "forward");
    lua_pushnumber(lua, glm::length(pose.space_from_local[2]));
    lua_setfield(lua, -2, "scale");
}

Pose to_pose(lua_State* lua, int index, const Pose& otherwise) {
    if (as_object(lua, index) || lua_type(lua, index) == LUA_TSTRING) {
        const Pose own = pose_now(lua, to_object(lua, index));
        const dvec3 scale = to_transform(otherwise.space_from_local).scale;
        return {rigid_pose(own.space_from_local) * to_matrix({.scale = scale}), own.space};
    }
    if (!lua_istable(lua, index)) luaL_error(lua, "a place is an object, or a table with a space and a position");
    index = lua_absindex(lua, index);
    Transform transform = to_transform(otherwise.space_from_local);
    const SpaceId space =
        lua_getfield(lua, index, "space") != LUA_TNIL ? space_named(lua, text_at(lua, -1)) : otherwise.space;
    lua_getfield(lua, index, "position");
    transform.position = to_vector(lua, -1, "a place's position");
    if (lua_getfield(lua, index, "rotation") != LUA_TNIL) transform.rotation = to_rotation(lua, -1, "the rotation");
    if (lua_getfield(lua, index, "scale") != LUA_TNIL) {
        const double scale = lua_tonumber(lua, -1);
        if (!(scale >= detail::smallest_size && scale <= detail::largest_number))
            luaL_error(lua, "a pose's scale must be a positive number");
        transform.scale *= scale / std::abs(transform.scale.z);
    }
    lua_pop(lua, 4);
    return {to_matrix(transform), space};
}

std::span<const Binding> object_bindings() {
    static constexpr Binding bindings[] = {
        {"Object:place", "", "Place", "Where it is now. A player is where its feet are.", object_place},
        {"Object:pose", "", "Pose", "Where it is now, and how it is turned.", object_pose},
        {"Object:exists", "", "boolean", "False once it has been removed. Only its id can then be read.",
         object_exists},
        {"Object:is_seen", "", "boolean", "Whether a player sees any of it, through any openings.", object_is_seen},
        {"Object:is_player", "", "boolean", "Whether a person walks as it.", object_is_player},
        {"Object:remove", "", "", "Removes it and its subtree.", object_remove},
        {"Object:children", "", "Object[]", "The objects whose parent it is.", object_children},
        {"Object:partner", "", "Object?", "The portal at the other end, while its own is open.", object_partner},
        {"Object:send", "name: string; ...: any", "any ...", "Calls that function of its script, if it has one.",
         object_send},
        {"Object:after", "seconds: number; name: string; ...: any", "",
         "Calls that function of its script later. Saves keep it.", object_after},
        {"Object:burst", "count: number", "", "Has its emitter give off that many particles now.", object_burst},
        {"Object:cancel", "name: string", "", "Drops the later calls of that function.", object_cancel},
    };
    return bindings;
}

} // namespace fold::script
