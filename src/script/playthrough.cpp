// A game's step and its input.
#include "core/json.hpp"
#include "level/spelling.hpp"
#include "script/api/values.hpp"
#include "script/stage.hpp"

#include <foldspace/core/profile.hpp>
#include <foldspace/script/scripts.hpp>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <algorithm>

// Error "unknown-action": An input file names an action that the game does not have. It is a warning.

namespace fold {
namespace {

constexpr std::chrono::milliseconds script_poll_interval{300};
/// The share of a step by which a time may fall short of one through rounding.
constexpr double step_tolerance = 1e-6;

} // namespace

Playthrough::Playthrough(std::unique_ptr<State> state) : state_(std::move(state)) {}
Playthrough::Playthrough(Playthrough&&) noexcept = default;
Playthrough& Playthrough::operator=(Playthrough&&) noexcept = default;
Playthrough::~Playthrough() = default;

Result<Playthrough> Playthrough::open(const std::filesystem::path& level, const PlaythroughDef& def) {
    PlaythroughDef shared = def;
    if (!shared.levels.assets) shared.levels.assets = std::make_shared<AssetLibrary>();
    const auto reopen = [level, options = shared.levels] { return script::open_sound_level(level, options); };
    return reopen().and_then([&](Level&& opened) { return take(std::move(opened), reopen, shared); });
}

Result<Playthrough> Playthrough::take(Level level, std::function<Result<Level>()> reopen, const PlaythroughDef& def) {
    auto state = std::make_unique<State>();
    state->def = def;
    state->reopen = std::move(reopen);
    state->folder = level.file_named(".").lexically_normal();
    if (!state->def.levels.assets) state->def.levels.assets = level.assets();
    if (const GameSettings* settings = script::settings_in(level.scene())) state->first_settings = *settings;
    if (Result<> begun = state->begin_level(std::move(level), {}, state->entry_game); !begun)
        return fail(begun.error());
    return Playthrough(std::move(state));
}

// It is no error, since a script may read an action that no control is bound to.
void Playthrough::State::warn_of_unknown_actions(const InputEntry& entry) {
    const std::vector<std::string>& known = stage->action_names;
    for (const auto* names : {&entry.press, &entry.hold, &entry.release})
        for (const std::string& name : *names)
            if (std::ranges::find(known, name) == known.end() && doubted.insert(name).second)
                messages.push_back(
                    {"unknown-action", fmt::format("The input names {}, which is not one of the game's actions.{}",
                                                   in_quotes(name), likely_meant(name, {known.begin(), known.end()}))});
}

void Playthrough::State::take_input(std::vector<InputEntry>& widgets) {
    const double now = static_cast<double>(steps) * step_seconds;
    for (; !replayed.empty() && replayed.front().at <= now + step_tolerance * step_seconds; replayed.pop_front()) {
        warn_of_unknown_actions(replayed.front());
        given.push_back(std::move(replayed.front()));
    }
    actions.begin_step();
    for (InputEntry& entry : std::exchange(given, {})) {
        entry.at = now;
        actions.take(entry);
        if (!entry.widget.empty()) widgets.push_back(entry);
        if (def.records) recorded.push_back(std::move(entry));
    }
    flying = stage->settings.flying && flying != actions.pressed.contains("fly");
    if (def.player && stage->settings.flying && actions.pressed.contains("respawn")) stage->world->respawn();
}

Result<> Playthrough::State::begin() {
    if (std::exchange(stage->has_begun, true)) return {};
    if (Result<> seen = stage->world->advance(0); !seen) return seen;
    stage->rules->sandbox.begin_step();
    stage->rules->start();
    return serve_requests();
}

Result<> Playthrough::State::step(Playthrough& game, std::uint64_t count) {
    const ProfileSpan span("step");
    World& world = *stage->world;
    follow_settings(*stage);
    keep_player();
    std::vector<InputEntry> widgets;
    take_input(widgets);
    // What streams in must do so at the same step on every run.
    if (def.player && (def.records || def.waits_for_levels)) stage->level.stream(world.eye_pose().space, true);

    steps += count;
    stage->steps += count;
    const double end = stage->origin + static_cast<double>(stage->steps) * step_seconds;
    if (Result<> advanced = world.advance(std::max(end - world.scene().time(), 0.0), actions.character_input(flying));
        !advanced)
        return advanced;
    events.insert(events.end(), world.events().begin(), world.events().end());
    keep_player();
    for (const InputEntry& entry : widgets) stage->rules->use_widget(entry);
    stage->rules->step(step_seconds, world.events());
    for (const System& system : systems) system(game);
    // The sounds that they have started need their files before this frame is heard.
    if (!systems.empty()) stage->level.reconcile();
    return serve_requests();
}

Result<> Playthrough::State::serve_requests() {
    script::Rules& rules = *stage->rules;
    if (def.stops_at_fault && rules.first_fault) return fail(*rules.first_fault);
    const script::Requests asked = std::exchange(rules.requests, {});
    has_ended = has_ended || asked.quit;
    if (asked.preload && !goes_on) start_loading(*asked.preload);
    if (asked.load) start_loading(*asked.load);
    goes_on = goes_on || asked.load;
    if (goes_on) return {};
    if (asked.resume_checkpoint && stage->steps > 0) return resume_checkpoint();
    if (!asked.save_checkpoint) return {};
    Result<std::string> saved = save(true);
    rules.requests.save_checkpoint = !saved;
    if (saved) checkpoint = std::move(*saved);
    has_new_checkpoint = has_new_checkpoint || saved.has_value();
    return {};
}

void Playthrough::State::take_in_scripts() {
    const auto now = std::chrono::steady_clock::now();
    if (!def.hot_reload || now - last_poll < script_poll_interval) return;
    last_poll = now;
    stage->rules->take_in_files();
}

Result<> Playthrough::advance(double seconds) {
    State& state = *state_;
    if (!(seconds >= 0 && seconds <= Physics::max_seconds))
        return fail("bad-time", fmt::format("A game cannot advance by {} seconds.", seconds));
    state.events.clear();
    state.take_in_scripts();
    state.unspent += seconds;
    // Levels that only lead to each other must let time pass.
    for (bool has_gone_on = false; !state.has_ended;) {
        const auto due = static_cast<std::uint64_t>(state.unspent / step_seconds + step_tolerance);
        Result<> done;
        if (state.goes_on && !state.def.waits_for_levels && !state.loading->finished()) {
            state.unspent = 0;
            break;
        }
        if (state.goes_on && !has_gone_on) {
            has_gone_on = true;
            done = state.go_on();
        } else if (!state.stage->has_begun) {
            done = state.begin();
        } else if (due > 0) {
            // With nothing but bodies to run, the world takes its steps in one call.
            const bool is_plain =
                !state.def.player && state.systems.empty() && state.replayed.empty() && state.stage->rules->is_idle();
            const std::uint64_t count = is_plain ? due : 1;
            state.unspent -= static_cast<double>(count) * step_seconds;
            has_gone_on = false;
            done = state.step(*this, count);
        } else {
            break;
        }
        if (!done && state.def.stops_at_fault) return done;
        if (!done) state.messages.push_back(done.error());
    }
    if (state.unspent < step_tolerance * step_seconds || state.has_ended) state.unspent = 0;
    return {};
}

double Playthrough::seconds() const {
    return static_cast<double>(state_->steps) * step_seconds;
}

double Playthrough::unspent_seconds() const {
    return state_->unspent;
}

bool Playthrough::has_ended() const {
    return state_->has_ended;
}

void Playthrough::give(InputEntry entry) {
    state_->given.push_back(std::move(entry));
}

void Playthrough::replay(std::vector<InputEntry> entries) {
    State& state = *state_;
    std::ranges::stable_sort(entries, {}, &InputEntry::at);
    state.replayed.clear();
    const double last_step = seconds() - step_seconds * (1 - step_tolerance);
    script::Actions past;
    bool has_past = false;
    for (InputEntry& entry : entries) {
        has_past = has_past || entry.at <= last_step;
        if (entry.at <= last_step)
            past.take(entry);
        else
            state.replayed.push_back(std::move(entry));
    }
    if (!has_past) return;
    state.actions.move = past.move;
    state.actions.held = past.held;
}

std::span<const InputEntry> Playthrough::recorded() const {
    return state_->recorded;
}

bool Playthrough::is_down(std::string_view action) const {
    return state_->actions.is_down(action);
}

bool Playthrough::was_pressed(std::string_view action) const {
    return state_->actions.pressed.contains(action);
}

bool Playthrough::is_flying() const {
    return state_->flying;
}

Level& Playthrough::level() {
    return state_->stage->level;
}

World& Playthrough::world() {
    return *state_->stage->world;
}

std::uint64_t Playthrough::worlds_begun() const {
    return state_->worlds_begun;
}

const GameSettings& Playthrough::settings() const {
    return state_->stage->settings;
}

std::span<const PhysicsEvent> Playthrough::events() const {
    return state_->events;
}

std::vector<Error> Playthrough::take_messages() {
    state_->collect_messages();
    return std::exchange(state_->messages, {});
}

Data Playthrough::game() {
    return state_->stage->rules->game();
}

void Playthrough::set_game(const Data& game) {
    state_->stage->rules->set_game(game);
}

void Playthrough::send(ObjectId object, const std::string& function, std::span<const Data> arguments) {
    script::Rules& rules = *state_->stage->rules;
    if (!rules.scene().contains(object)) return;
    rules.editing();
    if (!rules.asker()) rules.sandbox.begin_step();
    rules.attach(object);
    rules.send(rules.ruled(object), function, [&](lua_State* thread) {
        if (lua_checkstack(thread, static_cast<int>(arguments.size()) + LUA_MINSTACK) == 0) return 0;
        for (const Data& argument : arguments) script::push_json(thread, script::json_of(argument));
        return static_cast<int>(arguments.size());
    });
}

void Playthrough::provide(const std::string& name, HostFunction function) {
    state_->stage->rules->provide(name, function);
    state_->host_functions[name] = std::move(function);
}

void Playthrough::add_system(System system) {
    state_->systems.push_back(std::move(system));
}

void Playthrough::load(const std::filesystem::path& level) {
    state_->start_loading(level);
    state_->goes_on = true;
}

Result<> Playthrough::restart() {
    State& state = *state_;
    Result<> begun =
        state.reopen().and_then([&](Level&& level) { return state.begin_level(std::move(level), {}, "[]"); });
    if (!begun) return begun;
    state.steps = 0;
    state.unspent = 0;
    state.has_ended = false;
    state.goes_on = false;
    state.actions = {};
    state.given.clear();
    state.replayed.clear();
    state.recorded.clear();
    return {};
}

bool Playthrough::is_loading() const {
    return state_->goes_on;
}

} // namespace fold
