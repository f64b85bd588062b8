// Rays, sweeps, overlaps and paths, each with the route that it took.
#include "collision/lasers.hpp"
#include "script/api/bindings.hpp"
#include "script/api/objects.hpp"
#include "script/api/values.hpp"
#include "script/rules.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <algorithm>

namespace fold::script {
namespace {

constexpr int deepest_query = 64;
constexpr std::size_t most_new_tiles_a_call = 256;

struct QueryOptions {
    QueryFilter filter;
    double reach = infinity;
};

template <class Choice>
Choice choice_at(lua_State* lua, const char* key, std::initializer_list<std::string_view> words) {
    const auto* found = std::ranges::find(words, text_at(lua, -1));
    if (found == words.end()) luaL_error(lua, "%s cannot be \"%s\"", key, lua_tostring(lua, -1));
    return static_cast<Choice>(found - words.begin());
}

QueryOptions options_at(lua_State* lua, int index) {
    QueryOptions options;
    QueryFilter& filter = options.filter;
    if (lua_isnoneornil(lua, index)) return options;
    luaL_checktype(lua, index, LUA_TTABLE);
    for (lua_pushnil(lua); lua_next(lua, index) != 0; lua_pop(lua, 1)) {
        const std::string_view key = lua_type(lua, -2) == LUA_TSTRING ? text_at(lua, -2) : "";
        if (key == "reach")
            options.reach = luaL_checknumber(lua, -1);
        else if (key == "ignore")
            filter.ignore = to_object(lua, -1);
        else if (key == "bodies")
            filter.bodies = lua_toboolean(lua, -1) != 0;
        else if (key == "layers")
            filter.layers = static_cast<std::uint32_t>(luaL_checkinteger(lua, -1));
        else if (key == "depth")
            filter.depth = static_cast<int>(std::clamp<lua_Integer>(luaL_checkinteger(lua, -1), 0, deepest_query));
        else if (key == "targets")
            filter.targets = choice_at<Targets>(lua, "targets", {"solid", "drawn", "triggers"});
        else if (key == "traveller")
            filter.traveller = choice_at<Traveller>(lua, "traveller", {"sight", "light", "body", "sound"});
        else
            luaL_error(lua, "a query has no option %s", in_quotes(key).c_str());
    }
    return options;
}

Volume volume_at(lua_State* lua, int index) {
    luaL_checktype(lua, index, LUA_TTABLE);
    Volume volume;
    if (lua_getfield(lua, index, "shape") != LUA_TNIL)
        volume.kind = choice_at<Volume::Kind>(lua, "shape", {"sphere", "capsule", "box"});
    const int size = lua_getfield(lua, index, "size");
    if (size != LUA_TNIL) volume.size = size == LUA_TNUMBER ? dvec3(lua_tonumber(lua, -1)) : to_vector(lua, -1, "size");
    if (!glm::all(glm::greaterThan(volume.size, dvec3(0)))) luaL_error(lua, "a volume's size must be positive");
    lua_pop(lua, 2);
    return volume;
}

void set_number(lua_State* lua, const char* key, double number) {
    lua_pushnumber(lua, number);
    lua_setfield(lua, -2, key);
}

void set_portals(lua_State* lua, std::span<const ObjectId> portals) {
    lua_newtable(lua);
    lua_Integer place = 0;
    for (const ObjectId portal : portals) {
        rules_of(lua).push_object(lua, portal);
        lua_rawseti(lua, -2, ++place);
    }
    lua_setfield(lua, -2, "portals");
}

void push_hit(lua_State* lua, const Hit& hit, double distance, const dvec3& direction) {
    Rules& rules = rules_of(lua);
    push_place(lua, hit.place);
    rules.push_object(lua, hit.object);
    lua_setfield(lua, -2, "object");
    push_vector(lua, hit.normal);
    lua_setfield(lua, -2, "normal");
    push_vector(lua, transform_vector(hit.route.end_from_start, direction) / hit.route.scale);
    lua_setfield(lua, -2, "direction");
    set_number(lua, "distance", distance);

    std::vector<ObjectId> portals;
    for (const OpeningIndex entry : hit.route.entries)
        portals.push_back(rules.world.collision().topology()[entry].portal);
    lua_createtable(lua, 0, 3);
    set_portals(lua, portals);
    set_number(lua, "scale", hit.route.scale);
    push_rotation(lua, glm::quat_cast(rigid_pose(hit.route.end_from_start)));
    lua_setfield(lua, -2, "rotation");
    lua_setfield(lua, -2, "route");
}

/// A place without a space is in that of the script's object.
Pose start_at(lua_State* lua, int index) {
    const Rules& rules = rules_of(lua);
    const bool has_asker = rules.scene().contains(rules.asker());
    return to_pose(lua, index, {.space = has_asker ? rules.scene().space(rules.asker()) : SpaceId{}});
}

int cast_ray(lua_State* lua) {
    const Pose from = start_at(lua, 1);
    const dvec3 given = lua_isnoneornil(lua, 2) ? -dvec3(from.space_from_local[2]) : to_vector(lua, 2, "the direction");
    if (!(glm::length(given) > 0)) return luaL_error(lua, "a ray's direction cannot be zero");
    const dvec3 direction = glm::normalize(given);
    const QueryOptions options = options_at(lua, 3);
    const auto hit = rules_of(lua).world.collision().cast_ray({from.place(), direction}, options.reach, options.filter);
    if (!hit) return 0;
    push_hit(lua, *hit, hit->t, direction);
    return 1;
}

int laser_hit(lua_State* lua) {
    Rules& rules = rules_of(lua);
    const ObjectId object = to_object(lua, 1);
    const auto* laser = rules.scene().get<Laser>(object);
    if (laser == nullptr) return luaL_error(lua, "%s has no laser", in_quotes(id_at(lua, 1)).c_str());
    if (!rules.scene().in_world(object)) return 0;
    const collision::LaserShot shot = collision::shoot_laser(rules.world.collision(), rules.scene(), object, *laser);
    if (!shot.hit) return 0;
    push_hit(lua, *shot.hit, shot.length, shot.ray.direction);
    return 1;
}

int sweep(lua_State* lua) {
    const Volume volume = volume_at(lua, 1);
    const Pose from = start_at(lua, 2);
    const dvec3 step = to_vector(lua, 3, "the step");
    const QueryOptions options = options_at(lua, 4);
    const double length = glm::length(step);
    const auto hit = rules_of(lua).world.collision().sweep(volume, from, step, options.filter);
    if (!hit) return 0;
    push_hit(lua, *hit, hit->t * length, length > 0 ? step / length : step);
    return 1;
}

int overlap(lua_State* lua) {
    const Volume volume = volume_at(lua, 1);
    const Pose at = start_at(lua, 2);
    const QueryOptions options = options_at(lua, 3);
    const Scene& scene = rules_of(lua).scene();
    std::vector<Hit> hits = rules_of(lua).world.collision().overlap(volume, at, options.filter);
    std::ranges::stable_sort(hits, {}, [&](const Hit& hit) { return std::string_view(scene.id(hit.object)); });
    lua_newtable(lua);
    lua_Integer place = 0;
    for (const Hit& hit : hits) {
        push_hit(lua, hit, hit.depth, -hit.normal);
        lua_rawseti(lua, -2, ++place);
    }
    return 1;
}

int find_path(lua_State* lua) {
    Rules& rules = rules_of(lua);
    PathQuery query{start_at(lua, 1).place(), start_at(lua, 2).place()};
    query.max_new_tiles = most_new_tiles_a_call;
    if (const auto* agent = rules.scene().get<Agent>(as_object(lua, 1).value_or(ObjectId{})))
        query.walker = walker_of(*agent);
    const Result<Path> path = rules.navigation().find_path(rules.scene(), rules.world.collision(), query);
    if (!path || !path->found) return 0;
    lua_createtable(lua, 0, 3);
    set_number(lua, "length", path->length);
    set_portals(lua, path->portals);
    lua_newtable(lua);
    lua_Integer place = 0;
    for (const PathPoint& point : path->points) {
        push_place(lua, point.place);
        lua_rawseti(lua, -2, ++place);
    }
    lua_setfield(lua, -2, "points");
    return 1;
}

} // namespace

std::span<const Binding> query_bindings() {
    static constexpr Binding bindings[] = {
        {"world.ray", "from: Where; direction?: Numbers; options?: QueryOptions", "Hit?",
         "The first thing that a ray meets, through openings. With no direction it goes along -Z.", cast_ray},
        {"Object:laser_hit", "", "Hit?", "What its laser strikes, through openings.", laser_hit},
        {"world.sweep", "volume: Volume; from: Where; step: Numbers; options?: QueryOptions", "Hit?",
         "The first thing that a volume touches as it moves.", sweep},
        {"world.overlap", "volume: Volume; at: Where; options?: QueryOptions", "Hit[]",
         "Each object that a volume overlaps, by id. A hit's distance is how far it reaches in.", overlap},
        {"world.path", "from: Where; to: Where", "{length: number, portals: Object[], points: Place[]}?",
         "The shortest walk, if there is one.", find_path},
    };
    return bindings;
}

} // namespace fold::script
