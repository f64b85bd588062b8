// Which objects have rules, and the order of a step.
#include "script/rules.hpp"

#include "level/running/members.hpp"
#include "script/api/bindings.hpp"
#include "script/api/objects.hpp"
#include "script/api/values.hpp"
#include "script/api/vectors.hpp"

#include <fmt/core.h>
#include <foldspace/core/profile.hpp>
#include <foldspace/scene/animation.hpp>
#include <nlohmann/json.hpp>

#include <algorithm>

namespace fold::script {
namespace {

constexpr std::size_t most_messages_kept = 1000;
/// Scripts that start may bring in more that start. Past this many rounds the rest wait for the next step.
constexpr int most_starting_rounds = 16;

/// The body that a collider is a part of, or else the collider itself.
ObjectId whole_of(const Scene& scene, ObjectId part) {
    for (ObjectId above = part; scene.contains(above); above = scene.parent(above))
        if (scene.get<Body>(above) != nullptr) return above;
    return part;
}

} // namespace

Rules::Rules(Level& its_level, World& its_world, std::filesystem::path folder)
    : level(its_level), world(its_world), folder_(std::move(folder)), feed_(its_level.scene().subscribe()) {
    lua_State* lua = sandbox.main();
    open_api(lua);
    lua_newtable(lua);
    lua_setglobal(lua, "host");
    lua_newtable(lua);
    lua_pushvalue(lua, -1);
    lua_setglobal(lua, "game");
    game_ = luaL_ref(lua, LUA_REGISTRYINDEX);
}

Rules::~Rules() = default;

void Rules::tell(Error message) {
    if (messages.size() < most_messages_kept) messages.push_back(std::move(message));
}

std::shared_ptr<Ruled> Rules::ruled(ObjectId object) const {
    const auto found = ruled_rows_.find(object.row);
    return found != ruled_rows_.end() && found->second->object == object ? found->second : nullptr;
}

void Rules::take_edits() {
    level.reconcile();
    for (const RowChange& change : feed_.take().rows) {
        if ((change.kinds & (RowChange::components | RowChange::restructured)) == 0) continue;
        forget_removed(change.row);
        const ObjectId object = scene().at_row(change.row);
        if (const auto known = ruled_rows_.find(change.row); known != ruled_rows_.end())
            if (known->second->object != object) detach(*std::shared_ptr(known->second));
        if (object) attach(object);
    }
}

void Rules::attach(ObjectId object) {
    const auto* script = scene().get<Script>(object);
    const auto* connections = scene().get<Connections>(object);
    std::shared_ptr<Ruled> one = ruled(object);
    if (script == nullptr && connections == nullptr) return one ? detach(*one) : void();

    const Sandbox::Break unlimited(sandbox);
    if (!one) {
        if (const auto earlier = ruled_rows_.find(object.row); earlier != ruled_rows_.end())
            detach(*std::shared_ptr(earlier->second));
        one = ruled_rows_[object.row] = ruled_.emplace_back(std::make_shared<Ruled>(Ruled{object}));
        one->handlers.fill(LUA_NOREF);
    }
    std::bitset<event_infos.size()> connected;
    for (std::size_t index = 0; connections != nullptr && index < connections->connections.size(); ++index)
        if (const std::optional<Event> event = event_named(connections->connections[index].event))
            connected.set(static_cast<std::size_t>(*event));
    lists_are_stale_ |= std::exchange(one->connected, connected) != connected;

    ScriptFile* file = script != nullptr ? files_.of(*script) : nullptr;
    const Data properties = script != nullptr ? script->properties : Data();
    const bool has_new_properties = std::exchange(one->properties, properties) != properties;
    if (file != one->file) {
        stop_script(*one);
        one->file = file;
        one->started = false;
        load_script(*one);
    } else if (has_new_properties) {
        set_properties(*one);
    }
    if (!scene().contains(object)) return;
    keep_loaded(level, object);
    if (!one->started && scene().in_world(object)) starting_.push_back(one);
}

void Rules::detach(Ruled& one) {
    stop_script(one);
    one.is_gone = true;
    ruled_rows_.erase(one.object.row);
}

void Rules::stop_script(Ruled& one) {
    lua_State* lua = sandbox.main();
    luaL_unref(lua, LUA_REGISTRYINDEX, std::exchange(one.globals, LUA_NOREF));
    luaL_unref(lua, LUA_REGISTRYINDEX, std::exchange(one.self, LUA_NOREF));
    for (int& handler : one.handlers) luaL_unref(lua, LUA_REGISTRYINDEX, std::exchange(handler, LUA_NOREF));
    ++one.loads;
    one.is_waiting_in_update = false;
    lists_are_stale_ = true;
}

void Rules::load_script(Ruled& one) {
    if (one.file == nullptr) return;
    if (one.file->chunk == LUA_NOREF) return report_fault(one, one.file->fault.value_or(Error{}));
    lua_State* lua = sandbox.main();
    push_object(lua, one.object);
    lua_pushliteral(lua, "state");
    if (lua_rawget(lua, -2) == LUA_TNIL) {
        lua_pushliteral(lua, "state");
        lua_newtable(lua);
        lua_rawset(lua, -4);
    }
    lua_pop(lua, 1);
    one.self = luaL_ref(lua, LUA_REGISTRYINDEX);

    const Worker worker = take_worker();
    lua_rawgeti(worker.thread, LUA_REGISTRYINDEX, one.file->chunk);
    sandbox.push_globals(worker.thread);
    lua_pushvalue(worker.thread, -1);
    one.globals = luaL_ref(worker.thread, LUA_REGISTRYINDEX);
    run(one, worker, 1, CallKind::file);
    if (one.globals == LUA_NOREF) return;

    lua_rawgeti(lua, LUA_REGISTRYINDEX, one.globals);
    for (std::size_t index = 0; index < event_infos.size(); ++index) {
        lua_pushstring(lua, event_infos.at(index).name);
        if (lua_rawget(lua, -2) == LUA_TFUNCTION)
            one.handlers.at(index) = luaL_ref(lua, LUA_REGISTRYINDEX);
        else
            lua_pop(lua, 1);
    }
    lua_pop(lua, 1);
    set_properties(one);
    lists_are_stale_ = true;
}

void Rules::set_properties(Ruled& one) {
    if (one.globals == LUA_NOREF) return;
    lua_State* lua = sandbox.main();
    const int top = lua_gettop(lua);
    lua_rawgeti(lua, LUA_REGISTRYINDEX, one.globals);
    lua_pushliteral(lua, "properties");
    if (lua_rawget(lua, -2) != LUA_TTABLE) lua_newtable(lua);
    const int defaults = lua_gettop(lua);
    lua_newtable(lua);
    const int merged = lua_gettop(lua);
    for (lua_pushnil(lua); lua_next(lua, defaults) != 0;) {
        lua_pushvalue(lua, -2);
        lua_insert(lua, -2);
        lua_rawset(lua, merged);
    }
    for (const std::string& key : one.properties.keys()) {
        push_text(lua, key);
        lua_pushvalue(lua, -1);
        lua_rawget(lua, defaults);
        const bool is_vector = as_vector(lua, -1) != nullptr;
        lua_pop(lua, 1);
        const Json value = json_of(one.properties[key]);
        if (const std::optional<LuaVector> vector = is_vector ? vector_in(value) : std::nullopt)
            push_vector(lua, *vector);
        else
            push_json(lua, value);
        lua_rawset(lua, merged);
    }
    lua_rawgeti(lua, LUA_REGISTRYINDEX, one.self);
    lua_pushliteral(lua, "properties");
    lua_pushvalue(lua, merged);
    lua_rawset(lua, -3);
    lua_settop(lua, top);
}

void Rules::start(const std::shared_ptr<Ruled>& one) {
    if (one->started || one->is_gone || !scene().contains(one->object) || !scene().in_world(one->object)) return;
    one->started = true;
    fire(Event::start, one->object);
}

void Rules::start() {
    if (!last_step_time_ && !is_shared) last_step_time_ = scene().time();
    take_edits();
    for (int round = 0; !starting_.empty() && round < most_starting_rounds; ++round) {
        world.collision();
        sandbox.forgive_time();
        for (const std::shared_ptr<Ruled>& one : std::exchange(starting_, {})) start(one);
        take_edits();
    }
}

void Rules::list_listeners() {
    if (!std::exchange(lists_are_stale_, false)) return;
    std::erase_if(ruled_, [](const auto& one) { return one->is_gone; });
    updating_.clear();
    watched_.clear();
    listening_.clear();
    awaiting_clips_.clear();
    for (const std::shared_ptr<Ruled>& one : ruled_) {
        if (one->handles(Event::finished)) awaiting_clips_.push_back(one);
        if (one->handles(Event::update)) updating_.push_back(one);
        if (one->handles(Event::seen) || one->handles(Event::unseen)) watched_.push_back(one);
        if (one->handles(Event::action_pressed) || one->handles(Event::action_released)) listening_.push_back(one);
    }
}

void Rules::step(double seconds, std::span<const PhysicsEvent> events) {
    const ProfileSpan span("rules");
    sandbox.begin_step();
    sights_.clear();
    start();
    list_listeners();
    watch_clips(std::exchange(last_step_time_, scene().time()).value_or(scene().time() - seconds));
    run_tweens();
    std::set<std::pair<ObjectId, ObjectId>> touches;
    for (const PhysicsEvent& event : events) pass_on(event, touches);
    for (const Actor& actor : actors) pass_on_actions(actor);
    watch_sight();
    run_timers();
    update_all(seconds);
    start();
}

void Rules::pass_on(const PhysicsEvent& event, std::set<std::pair<ObjectId, ObjectId>>& touches) {
    const auto tell_of = [&](Event what, ObjectId object, ObjectId other) {
        fire(what, object, [&](lua_State* thread) {
            push_object(thread, other);
            if (what != Event::touched) return 1;
            lua_pushnumber(thread, event.speed);
            lua_pushnumber(thread, event.impulse);
            push_place(thread, event.place);
            return 4;
        });
    };
    const auto tell_both = [&](Event what, ObjectId one, ObjectId other) {
        tell_of(what, one, other);
        tell_of(what, other, one);
    };
    switch (event.kind) {
    case PhysicsEvent::Kind::touch_began:
        // Two bodies each report their touch.
        if (const ObjectId other = whole_of(scene(), event.other);
            touches.insert(std::minmax(event.object, other)).second)
            tell_both(Event::touched, event.object, other);
        break;
    case PhysicsEvent::Kind::trigger_entered: return tell_of(Event::entered, event.other, event.object);
    case PhysicsEvent::Kind::trigger_left: return tell_of(Event::left, event.other, event.object);
    case PhysicsEvent::Kind::crossed: return tell_both(Event::crossed, event.other, event.object);
    case PhysicsEvent::Kind::crushed: return tell_both(Event::crushed, event.other, event.object);
    case PhysicsEvent::Kind::joint_broke: return fire(Event::broke, event.object);
    case PhysicsEvent::Kind::touch_ended: break;
    }
}

void Rules::pass_on_actions(const Actor& actor) {
    const auto broadcast = [&](Event event, const std::string& action) {
        for (const std::shared_ptr<Ruled>& one : listening_) {
            if (!scene().contains(one->object) || !scene().in_world(one->object)) continue;
            fire(event, one->object, [&](lua_State* thread) {
                push_text(thread, action);
                push_object(thread, actor.object);
                return 2;
            });
        }
    };
    // What is used is chosen first, and told last, so that a tool sees the world as the player did.
    const ObjectId used = actor.actions->pressed.contains("use") ? usable_by(actor) : ObjectId{};
    for (const std::string& action : actor.actions->released) broadcast(Event::action_released, action);
    for (const std::string& action : actor.actions->pressed) broadcast(Event::action_pressed, action);
    fire(Event::used, used, [&](lua_State* thread) {
        push_object(thread, actor.object);
        return 1;
    });
}

void Rules::watch_sight() {
    for (const std::shared_ptr<Ruled>& one : watched_) {
        const bool is_now_seen = is_seen(one->object);
        if (std::exchange(one->is_seen, is_now_seen) == is_now_seen) continue;
        sandbox.forgive_time();
        fire(is_now_seen ? Event::seen : Event::unseen, one->object);
    }
    if (!watched_.empty()) sandbox.forgive_time();
}

void Rules::watch_clips(double since) {
    // All are found before any is told, since one script may start another object's clip.
    std::vector<std::pair<ObjectId, std::string>> ends;
    for (const std::shared_ptr<Ruled>& one : awaiting_clips_)
        for (std::string& clip : clips_finished(scene(), one->object, since))
            ends.emplace_back(one->object, std::move(clip));
    for (const auto& end : ends) {
        fire(Event::finished, end.first, [&](lua_State* thread) {
            push_text(thread, end.second);
            return 1;
        });
    }
}

void Rules::take_in_files() {
    for (ScriptFile* file : files_.take_in_changes()) {
        if (file->fault) {
            tell(*file->fault);
            continue;
        }
        tell({"reloaded", fmt::format("Reloaded {}", std::filesystem::path(file->name).filename().string())});
        const bool is_module = modules_.contains(file->name);
        if (is_module)
            for (const auto& [name, module] : std::exchange(modules_, {}))
                luaL_unref(sandbox.main(), LUA_REGISTRYINDEX, module);
        sandbox.begin_step();
        for (const std::shared_ptr<Ruled>& one : std::vector(ruled_)) {
            if (one->is_gone || !scene().contains(one->object) || !one->file || (one->file != file && !is_module))
                continue;
            // One that a fault had stopped starts afresh.
            if (one->globals == LUA_NOREF) one->started = false;
            stop_script(*one);
            load_script(*one);
            starting_.push_back(one);
        }
    }
}

} // namespace fold::script
