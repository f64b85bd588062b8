#pragma once

#include "core/json_field.hpp"
#include "script/actions.hpp"
#include "script/events.hpp"
#include "script/keys.hpp"
#include "script/script_files.hpp"

#include <foldspace/navigation/navigation.hpp>
#include <foldspace/runtime/sight.hpp>
#include <foldspace/runtime/world.hpp>
#include <foldspace/scene/animation_components.hpp>
#include <foldspace/script/playthrough.hpp>

#include <bitset>
#include <deque>

/// Runs the scripts and connections of one level in one world.
namespace fold::script {

inline constexpr double use_reach = 3;
inline constexpr std::size_t max_timers = 100'000;
inline constexpr std::size_t max_spawned = 100'000;

/// A player, as the rules see one. What it points to outlasts the step.
struct Actor {
    ObjectId object;
    Character* character = nullptr;
    const Actions* actions = nullptr;
    /// Puts its character somewhere else, or with nothing back at the start.
    std::function<void(const std::optional<Character>&)> place;
};

/// An object that has a script or connections.
struct Ruled {
    ObjectId object;
    ScriptFile* file = nullptr;
    Data properties;
    int self = LUA_NOREF;    ///< These are in the registry.
    int globals = LUA_NOREF; ///< None while its script is not running.
    std::array<int, event_infos.size()> handlers{};
    std::bitset<event_infos.size()> connected;
    std::set<std::size_t> spent; ///< Its connections that act once, and have.
    std::uint32_t loads = 0;     ///< Rises when its script stops, which ends the calls that wait.
    bool started = false;
    bool is_seen = false;
    bool is_waiting_in_update = false;
    bool is_gone = false;

    bool handles(Event event) const {
        const auto index = static_cast<std::size_t>(event);
        return handlers[index] != LUA_NOREF || connected[index];
    }
};

/// A Lua thread, on which one call runs at a time.
struct Worker {
    lua_State* thread = nullptr;
    int reference = LUA_NOREF;
};

enum class CallKind { file, update, other };

/// A function to call, a connection to act, or a waiting call to go on.
struct Timer {
    std::shared_ptr<Ruled> owner;
    std::string function;
    std::optional<Connection> connection;
    int arguments = LUA_NOREF; ///< A list in the registry, with its length as `n`.
    Worker waiting;
    CallKind kind = CallKind::other;
    std::uint32_t loads = 0;
};

/// What scripts have asked of whoever runs them, for the end of the step.
struct Requests {
    std::optional<std::filesystem::path> load;
    std::optional<std::filesystem::path> preload;
    bool save_checkpoint = false;
    bool resume_checkpoint = false;
    bool quit = false;
};

class Rules {
public:
    /// Pushes a call's arguments after `self`, and returns how many.
    using Arguments = std::function<int(lua_State*)>;

    /// `folder` is the game's, where modules are found too. Nothing runs until `start` or `resume`.
    Rules(Level& level, World& world, std::filesystem::path folder);
    Rules(const Rules&) = delete;
    Rules& operator=(const Rules&) = delete;
    ~Rules();

    Level& level;
    World& world;
    Sandbox sandbox{this};
    std::vector<Actor> actors;
    ObjectId camera; ///< What the picture is taken from in place of the player's eye, if anything.
    Camera lens;     ///< That of a player who has no `Camera`.
    double step_seconds = Physics::step_seconds;
    std::size_t materials_made = 0;
    bool is_shared = false; ///< Whether it runs on a server.
    Requests requests;
    /// Faults, and what scripts print and say.
    std::vector<Error> messages;
    std::optional<Error> first_fault;

    // rules.cpp: which objects have rules, and the step

    /// Takes in edits, and starts what has entered the world.
    void start();
    /// Whether no object has rules or tweens.
    bool is_idle() const { return ruled_.empty() && scene().with<Tweens>().empty(); }
    /// The rules' part of a step, after the world's.
    void step(double seconds, std::span<const PhysicsEvent> events);
    /// Null for an object with no rules.
    std::shared_ptr<Ruled> ruled(ObjectId object) const;
    /// Catches up with one object's script and connections.
    void attach(ObjectId object);
    void start(const std::shared_ptr<Ruled>& one);
    /// Runs again the scripts whose files have changed. They keep their state.
    void take_in_files();
    void tell(Error message);

    // calls.cpp: running Lua

    void fire(Event event, ObjectId object, const Arguments& arguments = {});
    /// Calls a function of an object's script, if it has one. With `results`, moves them there and counts them.
    int send(const std::shared_ptr<Ruled>& target, const std::string& function, const Arguments& arguments = {},
             lua_State* results = nullptr);
    /// Takes the arguments off the top of `thread`.
    void call_later(const std::shared_ptr<Ruled>& owner, double seconds, std::string function, lua_State* thread,
                    int count);
    void cancel_timers(ObjectId owner, std::string_view function);
    /// Whether a thread is the one that the running call is on, and so may wait.
    bool may_wait(lua_State* thread) const { return thread == running_thread_; }
    /// The object whose script is running, or none.
    ObjectId asker() const { return running_ != nullptr ? running_->object : ObjectId{}; }
    /// Differs from call to call, and is never 0.
    std::uint64_t call_number() const { return running_call_; }
    /// Pushes what a module's file returns.
    void push_module(lua_State* thread, const std::string& name);
    void provide(const std::string& name, HostFunction function);

    // senses.cpp: what players see and use

    /// For a call that is about to change the scene.
    Scene& editing();
    const Scene& scene() const { return level.scene(); }
    const Actor* actor_of(ObjectId object) const;
    Pose eye_of(const Actor& actor) const;
    /// The lens that a player sees through.
    Camera lens_of(const Actor& actor) const;
    bool is_seen(ObjectId object);
    /// What pressing `use` would call `used` on, or none.
    ObjectId usable_by(const Actor& actor);
    /// Sets the widget that an entry names, and tells its object.
    void use_widget(const InputEntry& entry);
    Navigation& navigation();

    // handles.cpp: objects as Lua values

    /// Pushes nil for none.
    void push_object(lua_State* thread, ObjectId object);
    /// As `write_key`. The velocity of a running body is its own, and not its component's.
    Result<> write(ObjectId asker, const Subject& subject, const KeyPath& path, const Json& value);
    /// An id for an object that is spawned without one.
    std::string next_id();
    /// Fails with "script-limit" past `max_spawned`.
    Result<> count_spawned(ObjectId object);
    /// Counts what a key was given against the scripts' memory. Fails with "script-limit".
    Result<> count_text(ObjectId object, const KeyPath& key, const Json& value);

    // saving.cpp

    /// "file:line" of a call that is waiting. A save cannot hold one.
    std::optional<std::string> waiting_call() const;
    Json save();
    /// In place of `start`. It throws a `Failure` where the JSON has the wrong form.
    void resume(const JsonField& saved);
    /// The `game` table, as saves hold it and as plain JSON.
    Json save_game();
    void resume_game(const JsonField& saved);
    Data game();
    void set_game(const Data& game);

private:
    using When = std::pair<double, std::uint64_t>;

    void take_edits();
    void detach(Ruled& one);
    void load_script(Ruled& one);
    void stop_script(Ruled& one);
    void set_properties(Ruled& one);
    void list_listeners();
    void pass_on(const PhysicsEvent& event, std::set<std::pair<ObjectId, ObjectId>>& touches);
    void pass_on_actions(const Actor& actor);
    void watch_sight();
    void watch_clips(double since);
    void update_all(double seconds);

    // tweens.cpp

    void run_tweens();
    /// Returns whether it has ended.
    Result<bool> run_tween(ObjectId object, Tween& tween);

    Worker take_worker();
    /// Runs the function on a worker's stack, or goes on with one that waits. Returns how many results it moved.
    int run(Ruled& one, Worker worker, int arguments, CallKind kind, lua_State* results = nullptr);
    void keep_waiting(Ruled& one, const Worker& worker, int yielded, CallKind kind);
    void report_fault(Ruled& one, const Error& fault);
    void act(const std::shared_ptr<Ruled>& owner, const Connection& connection, const Arguments& arguments);
    void set_off(const std::shared_ptr<Ruled>& one, Event event, const Arguments& arguments);
    void report_connection(const std::shared_ptr<Ruled>& owner, const Error& fault);
    bool is_waiting(const Timer& timer) const;
    void add_timer(double seconds, Timer timer);
    void run_timers();
    void release(const Timer& timer);
    void forget_removed(std::uint32_t row);

    std::filesystem::path folder_;
    ScriptFiles files_{sandbox};
    ChangeFeed feed_;
    std::vector<std::shared_ptr<Ruled>> ruled_; ///< In the order in which they run.
    std::unordered_map<std::uint32_t, std::shared_ptr<Ruled>> ruled_rows_;
    std::vector<std::shared_ptr<Ruled>> starting_;
    std::vector<std::shared_ptr<Ruled>> updating_;
    std::vector<std::shared_ptr<Ruled>> watched_;
    std::vector<std::shared_ptr<Ruled>> listening_;
    std::vector<std::shared_ptr<Ruled>> awaiting_clips_;
    std::optional<double> last_step_time_;
    bool lists_are_stale_ = false;

    std::vector<Worker> workers_;
    Ruled* running_ = nullptr;
    lua_State* running_thread_ = nullptr;
    std::uint64_t running_call_ = 1;
    std::uint64_t calls_ = 1;
    std::map<When, Timer> timers_;
    std::uint64_t timers_added_ = 0;
    std::map<std::string, int> modules_;
    std::deque<HostFunction> host_functions_;
    int game_ = LUA_NOREF;

    std::vector<Sight> sights_;
    std::optional<Navigation> navigation_;

    std::unordered_map<ObjectId, int> tables_;
    std::unordered_map<std::uint32_t, ObjectId> tabled_rows_;
    /// Removed objects keep their tables for a while, since events still name them.
    std::deque<std::pair<double, ObjectId>> removed_;
    std::uint64_t ids_made_ = 0;
    std::vector<ObjectId> spawned_;
    std::map<std::pair<ObjectId, KeyPath>, std::size_t> texts_;
    std::size_t text_bytes_ = 0;
};

inline Rules& rules_of(lua_State* thread) {
    return *static_cast<Rules*>(Sandbox::owner_of(thread));
}

} // namespace fold::script
