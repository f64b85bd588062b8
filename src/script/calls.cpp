// Running Lua: events, messages, connections, timers, waiting and modules.
#include "core/files.hpp"
#include "script/api/bindings.hpp"
#include "script/api/values.hpp"
#include "script/keys.hpp"
#include "script/rules.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <algorithm>

namespace fold::script {
namespace {

/// A time that is due but for rounding is due.
constexpr double timer_tolerance = 1e-7;

/// Takes values off a thread's stack, and returns a reference to their list.
int pack(lua_State* thread, int count) {
    lua_createtable(thread, count, 1);
    lua_insert(thread, -count - 1);
    for (int place = count; place > 0; --place) lua_rawseti(thread, -place - 1, place);
    lua_pushinteger(thread, count);
    lua_setfield(thread, -2, "n");
    return luaL_ref(thread, LUA_REGISTRYINDEX);
}

int unpack(lua_State* thread, int list) {
    constexpr lua_Integer most_arguments = 250;
    lua_rawgeti(thread, LUA_REGISTRYINDEX, list);
    lua_pushliteral(thread, "n");
    lua_rawget(thread, -2);
    const auto count = static_cast<int>(std::clamp<lua_Integer>(lua_tointeger(thread, -1), 0, most_arguments));
    lua_pop(thread, 1);
    lua_checkstack(thread, count + LUA_MINSTACK);
    for (int place = 1; place <= count; ++place) lua_rawgeti(thread, -place, place);
    lua_remove(thread, -count - 1);
    return count;
}

int call_host(lua_State* lua) {
    const auto& function = *static_cast<const HostFunction*>(lua_touserdata(lua, lua_upvalueindex(2)));
    std::vector<Data> arguments;
    for (int index = 1; index <= lua_gettop(lua); ++index) arguments.push_back(data_of(to_json(lua, index)));
    const Result<Data> result = function(arguments);
    rules_of(lua).editing();
    Sandbox::of(lua).forgive_time();
    push_json(lua, json_of(value_or_throw(result)));
    return 1;
}

/// "a.b" and "a/b" both name a/b.lua.
std::string module_path(std::string name) {
    if (name.ends_with(".lua")) name.resize(name.size() - 4);
    std::ranges::replace(name, '\\', '/');
    if (name.empty() || name.front() == '/' || name.find("..") != std::string::npos || name.front() == '.' ||
        name.find('\0') != std::string::npos)
        throw Failure("script-error", fmt::format("the module {} is not inside the game's folder", in_quotes(name)));
    std::ranges::replace(name, '.', '/');
    return name + ".lua";
}

} // namespace

Worker Rules::take_worker() {
    if (workers_.empty()) {
        lua_State* thread = lua_newthread(sandbox.main());
        return {thread, luaL_ref(sandbox.main(), LUA_REGISTRYINDEX)};
    }
    const Worker worker = workers_.back();
    workers_.pop_back();
    return worker;
}

int Rules::run(Ruled& one, Worker worker, int arguments, CallKind kind, lua_State* results) {
    ScriptFile& file = *one.file;
    Ruled* const outer = std::exchange(running_, &one);
    lua_State* const outer_thread = std::exchange(running_thread_, worker.thread);
    const std::uint64_t outer_call = std::exchange(running_call_, ++calls_);
    int count = 0;
    int status = LUA_OK;
    {
        const Sandbox::Turn turn(sandbox, file.account);
        // Lua counts how deep calls are nested from the thread that makes this one.
        status = lua_resume(worker.thread, results != nullptr ? results : outer_thread, arguments, &count);
    }
    running_ = outer;
    running_thread_ = outer_thread;
    running_call_ = outer_call;

    if (status == LUA_OK) {
        if (results == nullptr || lua_checkstack(results, count) == 0) count = 0;
        if (count > 0) lua_xmove(worker.thread, results, count);
        lua_settop(worker.thread, 0);
        workers_.push_back(worker);
        return count;
    }
    if (status == LUA_YIELD && kind != CallKind::file && timers_.size() < max_timers) {
        keep_waiting(one, worker, count, kind);
        return 0;
    }
    lua_checkstack(worker.thread, 2);
    if (status == LUA_YIELD)
        lua_pushstring(worker.thread,
                       kind == CallKind::file ? "only a function can wait" : "too many calls are waiting");
    const Error fault = sandbox.fault_of(worker.thread, status, file.account, file.name);
    luaL_unref(sandbox.main(), LUA_REGISTRYINDEX, worker.reference);
    if (one.globals != LUA_NOREF) report_fault(one, fault);
    return 0;
}

void Rules::report_fault(Ruled& one, const Error& fault) {
    const std::string id = scene().contains(one.object) ? scene().id(one.object) : "";
    const Error named{fault.code,
                      id.empty() ? fault.message : fmt::format("{} (object {})", fault.message, in_quotes(id))};
    if (!first_fault) first_fault = named;
    tell(named);
    stop_script(one);
    if (fault.code != "script-limit") return;

    // The limits are a file's, so all of its objects stop, and give back what they hold.
    lua_State* lua = sandbox.main();
    for (const std::shared_ptr<Ruled>& other : ruled_) {
        if (other->file != one.file || !tables_.contains(other->object)) continue;
        stop_script(*other);
        push_object(lua, other->object);
        lua_pushliteral(lua, "state");
        lua_newtable(lua);
        lua_rawset(lua, -3);
        lua_pop(lua, 1);
    }
    lua_gc(lua, LUA_GCCOLLECT);
    sandbox.forgive_time();
}

void Rules::keep_waiting(Ruled& one, const Worker& worker, int yielded, CallKind kind) {
    const double seconds = yielded > 0 ? lua_tonumber(worker.thread, -1) : 0;
    lua_pop(worker.thread, yielded);
    one.is_waiting_in_update |= kind == CallKind::update;
    add_timer(seconds > 0 ? seconds : 0,
              {.owner = ruled(one.object), .waiting = worker, .kind = kind, .loads = one.loads});
}

void Rules::fire(Event event, ObjectId object, const Arguments& arguments) {
    const std::shared_ptr<Ruled> one = ruled(object);
    if (!one || !one->handles(event) || !scene().contains(object)) return;
    const Sandbox::Break unlimited(sandbox);
    if (const int handler = one->handlers.at(static_cast<std::size_t>(event)); handler != LUA_NOREF) {
        const Worker worker = take_worker();
        lua_rawgeti(worker.thread, LUA_REGISTRYINDEX, handler);
        lua_rawgeti(worker.thread, LUA_REGISTRYINDEX, one->self);
        run(*one, worker, 1 + (arguments ? arguments(worker.thread) : 0), CallKind::other);
    }
    if (one->connected[static_cast<std::size_t>(event)]) set_off(one, event, arguments);
}

void Rules::set_off(const std::shared_ptr<Ruled>& one, Event event, const Arguments& arguments) {
    const auto* held = scene().get<Connections>(one->object);
    const std::vector<Connection> connections = held != nullptr ? held->connections : std::vector<Connection>();
    for (std::size_t index = 0; index < connections.size(); ++index) {
        const Connection& connection = connections[index];
        if (connection.event != name_of(event) || one->spent.contains(index)) continue;
        if (connection.once) one->spent.insert(index);
        if (connection.delay == 0) {
            act(one, connection, arguments);
        } else if (timers_.size() < max_timers) {
            lua_State* lua = sandbox.main();
            const int list = pack(lua, arguments ? arguments(lua) : 0);
            add_timer(connection.delay, {.owner = one, .connection = connection, .arguments = list});
        } else {
            report_connection(one, {"script-limit", fmt::format("More than {} timers are waiting.", max_timers)});
        }
    }
}

void Rules::act(const std::shared_ptr<Ruled>& owner, const Connection& connection, const Arguments& arguments) {
    const ObjectId target = connection.target.empty() ? owner->object : scene().find(connection.target);
    for (const std::string& key : connection.set.keys()) {
        if (!scene().contains(target)) return;
        if (const Result<> set = write(owner->object, {target}, split_key(key), json_of(connection.set[key])); !set)
            return report_connection(owner, {"script-error", set.error().message});
    }
    if (connection.send.empty()) return;
    send(ruled(target), connection.send, [&](lua_State* thread) {
        const int count = arguments ? arguments(thread) : 0;
        push_object(thread, owner->object);
        return count + 1;
    });
}

void Rules::report_connection(const std::shared_ptr<Ruled>& owner, const Error& fault) {
    const std::string id = scene().contains(owner->object) ? scene().id(owner->object) : "";
    const Error named{fault.code,
                      fmt::format("{}: a connection of {}: {}", level.path().string(), in_quotes(id), fault.message)};
    if (!first_fault) first_fault = named;
    tell(named);
    owner->connected.reset();
}

int Rules::send(const std::shared_ptr<Ruled>& target, const std::string& function, const Arguments& arguments,
                lua_State* results) {
    if (!target || !scene().contains(target->object)) return 0;
    const Sandbox::Break unlimited(sandbox);
    start(target);
    if (target->globals == LUA_NOREF) return 0;
    const Worker worker = take_worker();
    lua_rawgeti(worker.thread, LUA_REGISTRYINDEX, target->globals);
    push_text(worker.thread, function);
    if (lua_rawget(worker.thread, 1) != LUA_TFUNCTION) {
        lua_settop(worker.thread, 0);
        workers_.push_back(worker);
        return 0;
    }
    lua_remove(worker.thread, 1);
    lua_rawgeti(worker.thread, LUA_REGISTRYINDEX, target->self);
    return run(*target, worker, 1 + (arguments ? arguments(worker.thread) : 0), CallKind::other, results);
}

void Rules::update_all(double seconds) {
    constexpr auto update = static_cast<std::size_t>(Event::update);
    const Scene& now = scene();
    for (const std::shared_ptr<Ruled>& one : updating_) {
        if (!one->started || !now.contains(one->object) || !now.in_world(one->object)) continue;
        if (one->handlers[update] != LUA_NOREF && !one->is_waiting_in_update) {
            const Worker worker = take_worker();
            lua_rawgeti(worker.thread, LUA_REGISTRYINDEX, one->handlers[update]);
            lua_rawgeti(worker.thread, LUA_REGISTRYINDEX, one->self);
            lua_pushnumber(worker.thread, seconds);
            run(*one, worker, 2, CallKind::update);
        }
        if (!one->connected[update]) continue;
        set_off(one, Event::update, [&](lua_State* thread) {
            lua_pushnumber(thread, seconds);
            return 1;
        });
    }
}

void Rules::add_timer(double seconds, Timer timer) {
    timers_.emplace(When(scene().time() + seconds, ++timers_added_), std::move(timer));
}

void Rules::call_later(const std::shared_ptr<Ruled>& owner, double seconds, std::string function, lua_State* thread,
                       int count) {
    if (timers_.size() >= max_timers)
        throw Failure("script-limit", fmt::format("more than {} timers are waiting", max_timers));
    add_timer(seconds, {.owner = owner, .function = std::move(function), .arguments = pack(thread, count)});
}

void Rules::cancel_timers(ObjectId owner, std::string_view function) {
    std::erase_if(timers_, [&](const auto& entry) {
        const Timer& timer = entry.second;
        const bool is_meant = !function.empty() && timer.function == function && timer.owner->object == owner;
        if (is_meant) release(timer);
        return is_meant;
    });
}

void Rules::release(const Timer& timer) {
    const Sandbox::Break unlimited(sandbox);
    luaL_unref(sandbox.main(), LUA_REGISTRYINDEX, timer.arguments);
    luaL_unref(sandbox.main(), LUA_REGISTRYINDEX, timer.waiting.reference);
}

void Rules::run_timers() {
    // Those that are set meanwhile wait for the next step.
    std::vector<When> due;
    for (const auto& [when, timer] : timers_) {
        if (when.first > scene().time() + timer_tolerance) break;
        due.push_back(when);
    }
    for (const When& when : due) {
        auto taken = timers_.extract(when);
        if (!taken) continue;
        Timer& timer = taken.mapped();
        const Arguments arguments = [&](lua_State* thread) { return unpack(thread, timer.arguments); };
        if (timer.connection) {
            act(timer.owner, *timer.connection, arguments);
        } else if (timer.waiting.thread == nullptr) {
            send(timer.owner, timer.function, arguments);
        } else if (is_waiting(timer)) {
            if (timer.kind == CallKind::update) timer.owner->is_waiting_in_update = false;
            run(*timer.owner, std::exchange(timer.waiting, {}), 0, timer.kind);
        }
        release(timer);
    }
}

bool Rules::is_waiting(const Timer& timer) const {
    return timer.waiting.thread != nullptr && timer.owner && timer.owner->loads == timer.loads &&
           scene().contains(timer.owner->object);
}

void Rules::push_module(lua_State* thread, const std::string& name) {
    const std::string relative = module_path(name);
    std::filesystem::path path = folder_ / relative;
    if (running_ != nullptr && running_->file != nullptr && running_->file->text.empty()) {
        const std::filesystem::path beside = std::filesystem::path(running_->file->name).parent_path() / relative;
        if (std::error_code absent; std::filesystem::exists(beside, absent)) path = beside;
    }
    const ScriptFile& file = files_.at(path.lexically_normal());
    if (const auto loaded = modules_.find(file.name); loaded != modules_.end()) {
        if (loaded->second == LUA_NOREF) luaL_error(thread, "the module \"%s\" requires itself", name.c_str());
        lua_rawgeti(thread, LUA_REGISTRYINDEX, loaded->second);
        return;
    }
    if (file.chunk == LUA_NOREF) throw Failure(file.fault.value_or(Error{}));

    lua_rawgeti(thread, LUA_REGISTRYINDEX, file.chunk);
    sandbox.push_globals(thread);
    modules_[file.name] = LUA_NOREF;
    const int status = lua_pcall(thread, 1, 1, 0);
    modules_.erase(file.name);
    if (status != LUA_OK) lua_error(thread);
    if (lua_isnil(thread, -1)) lua_pushboolean(thread, 1);
    lua_pushvalue(thread, -1);
    const int module = luaL_ref(thread, LUA_REGISTRYINDEX);
    modules_[file.name] = module;
}

void Rules::provide(const std::string& name, HostFunction function) {
    lua_State* lua = sandbox.main();
    const Sandbox::Break unlimited(sandbox);
    lua_pushglobaltable(lua);
    lua_pushliteral(lua, "host");
    lua_rawget(lua, -2);
    push_text(lua, name);
    push_guarded(lua, call_host, &host_functions_.emplace_back(std::move(function)));
    lua_rawset(lua, -3);
    lua_pop(lua, 2);
}

} // namespace fold::script
