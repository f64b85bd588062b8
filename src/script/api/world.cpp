// The `world` table, and the functions that need no object.
#include "level/running/members.hpp"
#include "scene/erased.hpp"
#include "script/api/bindings.hpp"
#include "script/api/objects.hpp"
#include "script/api/values.hpp"
#include "script/rules.hpp"

#include <fmt/core.h>
#include <foldspace/level/fields.hpp>
#include <nlohmann/json.hpp>

#include <algorithm>

// Error "printed": Not an error: what a script gave to `print`.
// Error "said": Not an error: what a script gave to `world.say`, for the player to read.

namespace fold::script {
namespace {

constexpr std::size_t longest_message = 4096;
constexpr std::size_t most_materials = 100'000;

void push_objects(lua_State* lua, std::span<const ObjectId> objects) {
    lua_Integer place = 0;
    lua_createtable(lua, static_cast<int>(objects.size()), 0);
    for (const ObjectId object : objects) {
        rules_of(lua).push_object(lua, object);
        lua_rawseti(lua, -2, ++place);
    }
}

int find_object(lua_State* lua) {
    Rules& rules = rules_of(lua);
    if (as_object(lua, 1)) {
        lua_settop(lua, rules.scene().contains(as_object(lua, 1).value_or(ObjectId{})) ? 1 : 0);
        return lua_gettop(lua);
    }
    rules.push_object(lua, find_from(rules.scene(), rules.asker(), text_at(lua, 1)));
    return 1;
}

int objects_having(lua_State* lua) {
    const Scene& scene = rules_of(lua).scene();
    const std::string_view key = text_at(lua, 1);
    const auto& type = key == "data" ? detail::component_type<UserData>() : *value_or_throw(component_named(key))->type;
    const std::span<const ObjectId> having = objects_with(scene, type);
    std::vector<ObjectId> objects(having.begin(), having.end());
    std::ranges::sort(objects, {}, [&](ObjectId object) { return std::string_view(scene.id(object)); });
    push_objects(lua, objects);
    return 1;
}

int spawn(lua_State* lua) {
    Rules& rules = rules_of(lua);
    luaL_checktype(lua, 1, LUA_TTABLE);
    Json entry = to_json(lua, 1, Spelling::level);
    if (!entry.is_object()) return luaL_error(lua, "an object is written with keys, as in a level file");
    if (!entry.contains("id")) entry["id"] = rules.next_id();
    rules.editing();
    const ObjectId object = value_or_throw(spawn_object(rules.level, rules.asker(), entry));
    if (entry.contains("model") || entry.contains("level")) rules.sandbox.forgive_time();
    const Result<> counted = rules.count_spawned(object).and_then([&] { return rules.count_text(object, {}, entry); });
    if (!counted) (void)rules.editing().destroy(object);
    value_or_throw(counted);
    keep_loaded(rules.level, object);

    rules.push_object(lua, object);
    rules.attach(object);
    if (const std::shared_ptr<Ruled> one = rules.ruled(object)) rules.start(one);
    return 1;
}

int first_player(lua_State* lua) {
    Rules& rules = rules_of(lua);
    rules.push_object(lua, rules.actors.empty() ? ObjectId{} : rules.actors.front().object);
    return 1;
}

int all_players(lua_State* lua) {
    std::vector<ObjectId> objects;
    for (const Actor& actor : rules_of(lua).actors) objects.push_back(actor.object);
    push_objects(lua, objects);
    return 1;
}

int find_material(lua_State* lua) {
    Rules& rules = rules_of(lua);
    const std::string name = name_from(rules.level, rules.asker(), FieldType::material, std::string(text_at(lua, 1)));
    if (!lua_isnoneornil(lua, 2)) {
        const Json keys = to_json(lua, 2, Spelling::level);
        luaL_argcheck(lua, !name.empty(), 1, "a material needs a name");
        if (!rules.scene().material(name) && ++rules.materials_made > most_materials)
            throw Failure("script-limit", fmt::format("More than {} materials would be made.", most_materials));
        value_or_throw(rules.count_text({}, {name}, keys));
        value_or_throw(set_material_json(rules.editing(), name, data_of(keys).to_json()));
    }
    if (!rules.scene().material(name)) return 0;
    push_shared_keys(lua, name);
    return 1;
}

int gravity_in(lua_State* lua) {
    push_vector(lua, rules_of(lua).scene().environment(to_pose(lua, 1).space).gravity);
    return 1;
}

std::filesystem::path level_path_at(lua_State* lua) {
    const Rules& rules = rules_of(lua);
    const std::string written(text_at(lua, 1));
    std::filesystem::path path = rules.level.file_named(written, rules.asker());
    if (std::error_code absent; !std::filesystem::is_regular_file(path, absent))
        luaL_error(lua, "there is no level %s", in_quotes(written).c_str());
    return path;
}

int load_level(lua_State* lua) {
    rules_of(lua).requests.load = level_path_at(lua);
    return 0;
}

int preload_level(lua_State* lua) {
    rules_of(lua).requests.preload = level_path_at(lua);
    return 0;
}

template <bool Requests::*request>
int ask_for(lua_State* lua) {
    rules_of(lua).requests.*request = true;
    return 0;
}

int resume_checkpoint(lua_State* lua) {
    Rules& rules = rules_of(lua);
    const Actor* actor = rules.actor_of(as_object(lua, 1).value_or(ObjectId{}));
    if (rules.is_shared && actor != nullptr)
        actor->place(std::nullopt);
    else
        rules.requests.resume_checkpoint = true;
    return 0;
}

int tell_with_code(lua_State* lua, const char* code) {
    std::string text;
    for (int index = 1, count = lua_gettop(lua); index <= count && text.size() < longest_message; ++index) {
        luaL_tolstring(lua, index, nullptr);
        text.append(index > 1 ? " " : "").append(text_at(lua, -1).substr(0, longest_message));
        lua_pop(lua, 1);
    }
    rules_of(lua).tell({code, std::move(text)});
    return 0;
}

int print_line(lua_State* lua) {
    return tell_with_code(lua, "printed");
}

int say(lua_State* lua) {
    return tell_with_code(lua, "said");
}

int wait_for(lua_State* lua) {
    const double seconds = luaL_optnumber(lua, 1, 0);
    luaL_argcheck(lua, std::abs(seconds) <= detail::largest_number, 1, "the seconds must be finite");
    if (!rules_of(lua).may_wait(lua)) return luaL_error(lua, "a coroutine of the script's own cannot wait");
    lua_pushnumber(lua, seconds);
    return lua_yield(lua, 1);
}

int require_module(lua_State* lua) {
    rules_of(lua).push_module(lua, std::string(text_at(lua, 1)));
    return 1;
}

int read_world(lua_State* lua) {
    Rules& rules = rules_of(lua);
    const std::string_view key = text_at(lua, 2);
    if (key == "time")
        lua_pushnumber(lua, rules.scene().time());
    else if (key == "environment")
        push_shared_keys(lua, "");
    else if (key == "camera")
        rules.push_object(lua, rules.scene().contains(rules.camera) ? rules.camera : ObjectId{});
    else if (key == "data")
        push_json(lua, json_of(rules.level.data()));
    else
        lua_pushnil(lua);
    return 1;
}

int write_world(lua_State* lua) {
    if (text_at(lua, 2) != "camera") return luaL_error(lua, "world.%s cannot be set", lua_tostring(lua, 2));
    rules_of(lua).editing();
    rules_of(lua).camera = lua_isnil(lua, 3) ? ObjectId{} : to_object(lua, 3);
    return 0;
}

} // namespace

void open_world(lua_State* lua) {
    lua_getglobal(lua, "world");
    lua_newtable(lua);
    set_metamethods(lua, {{"__index", read_world}, {"__newindex", write_world}});
    lua_setmetatable(lua, -2);
    lua_pop(lua, 1);
}

std::span<const Binding> world_bindings() {
    static constexpr Binding bindings[] = {
        {"print", "...: any", "", "Writes a line to the terminal.", print_line},
        {"wait", "seconds?: number", "", "Goes on after that long, or in the next step. No save is made meanwhile.",
         wait_for},
        {"require", "name: string", "any", "What NAME.lua returns, from beside the script or the game's folder.",
         require_module},
        {"world.find", "id: string|Object", "Object?", "In an instance, the instance's own ids come first.",
         find_object},
        {"world.with", "key: string", "Object[]", "The objects that have a component, by id.", objects_having},
        {"world.spawn", "object: table", "Object", "Adds an object, written as in a level file, and starts its script.",
         spawn},
        {"world.player", "", "Object?", "The player, or on a server the one who has been there longest.", first_player},
        {"world.players", "", "Object[]", "Every player.", all_players},
        {"world.material", "name: string; keys?: table", "Material?", "A material. With keys, it sets or makes it.",
         find_material},
        {"world.gravity", "at: Where", "Vector", "The gravity of a place's space.", gravity_in},
        {"world.say", "...: any", "", "Shows a line to the player for a few seconds.", say},
        {"world.load", "path: string", "", "Goes on to another level at the end of this step.", load_level},
        {"world.preload", "path: string", "", "Starts to read a level that will be loaded.", preload_level},
        {"world.save_checkpoint", "", "", "Saves the game at the end of this step.",
         ask_for<&Requests::save_checkpoint>},
        {"world.resume_checkpoint", "player?: Object", "",
         "Goes back to the last checkpoint, or to the level's start. On a server only that player goes to the start.",
         resume_checkpoint},
        {"world.quit", "", "", "Ends the game.", ask_for<&Requests::quit>},
    };
    return bindings;
}

} // namespace fold::script
