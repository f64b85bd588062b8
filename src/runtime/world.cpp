#include "core/geometry.hpp"
#include "physics/ropes.hpp"
#include "runtime/state.hpp"
#include "scene/values.hpp"

#include <foldspace/core/profile.hpp>

#include <fmt/core.h>

#include <utility>

namespace fold {
namespace {

constexpr std::chrono::milliseconds poll_interval{300};
/// Agents chase bodies and ride frames, so a long advance alternates between them.
constexpr double longest_agent_step = 1.0 / 30;

std::unique_ptr<World::State> start(Scene& scene, Level* level, const WorldDef& def) {
    auto state = std::make_unique<World::State>(World::State{scene, level, def, scene.time()});
    if (level != nullptr) level->reconcile();
    state->spawn();
    return state;
}

} // namespace

void World::State::take_in_files() {
    if (level == nullptr) return;
    const auto now = std::chrono::steady_clock::now();
    if (def.hot_reload && now - last_poll >= poll_interval) {
        last_poll = now;
        FileChanges changes = level->poll();
        if (changes.own_file_changed && def.reload_own_file) {
            if (const Result<> reloaded = level->reload(); !reloaded) {
                messages.push_back(reloaded.error());
            } else {
                changes.reloaded.push_back(level->path());
                for (const Problem& problem : level->problems()) changes.failed.push_back(problem);
            }
        }
        for (const auto& path : changes.reloaded)
            messages.push_back({"reloaded", fmt::format("Reloaded {}", path.filename().string())});
        for (const Problem& problem : changes.failed) messages.push_back({problem.code, to_string(problem)});
    }
    level->reconcile();
    if (character) level->stream(eye.pose().space);
}

void World::State::take_edits() {
    if (def.bodies) physics.take_edits(scene, collision);
    if (character && def.walks) follow_player_object();
}

Result<> World::State::move_bodies_and_agents(double seconds) {
    const bool alternates = !scene.with<Agent>().empty() && seconds <= Physics::max_seconds;
    const int slices = alternates ? std::max(1, static_cast<int>(std::ceil(seconds / longest_agent_step))) : 1;
    const double end = scene.time() + seconds;
    for (int left = slices; left > 0; --left) {
        const double slice = slices == 1 ? seconds : std::max(end - scene.time(), 0.0) / left;
        if (Result<> advanced = physics.advance(scene, collision, slice); !advanced) return advanced;
        events.insert(events.end(), physics.events().begin(), physics.events().end());
        if (alternates) collision.update(scene);
        if (alternates && def.player) agents.prepare(scene, collision);
        agents.step(scene, collision, slice);
        if (slice > 0) steer_blends();
    }
    return {};
}

std::optional<double> World::State::speed_of(ObjectId object) const {
    for (; object; object = scene.parent(object)) {
        if (character && object == player_object) return pace_of(*character);
        if (const std::optional<BodyState> body = physics.body(object)) return glm::length(body->velocity);
        if (scene.get<Agent>(object) != nullptr) return agents.speed(object);
    }
    return std::nullopt;
}

void World::State::steer_blends() {
    for (const ObjectId object : paces.followers(scene))
        if (const std::optional<double> speed = speed_of(object)) paces.follow(scene, object, *speed);
}

World::World(Level& level, const WorldDef& def) : state_(start(level.scene(), &level, def)) {}
World::World(Scene& scene, const WorldDef& def) : state_(start(scene, nullptr, def)) {}
World::World(World&&) noexcept = default;
World& World::operator=(World&&) noexcept = default;
World::~World() = default;

Result<> World::advance(double seconds, const CharacterInput& input) {
    const ProfileSpan span("world");
    State& state = *state_;
    if (!(seconds >= 0 && std::abs(state.scene.time() + seconds) <= largest_number))
        return fail("bad-time", fmt::format("A world cannot advance by {} seconds.", seconds));
    state.events.clear();
    state.take_in_files();
    if (const Result<> lettered = state.signs.update(state.scene); !lettered)
        state.messages.push_back(lettered.error());
    if (state.def.player && !state.character) state.spawn();

    if (state.def.bodies) {
        if (Result<> moved = state.move_bodies_and_agents(seconds); !moved) return moved;
        for (Error& warning : state.physics.take_warnings()) state.messages.push_back(std::move(warning));
        state.one_shots.update(state.scene);
        physics::show_ropes(state.physics, state.scene);
    } else {
        state.scene.set_time(state.scene.time() + seconds);
    }
    if (state.character && state.def.walks) state.move_player(seconds, input);
    for (const System& system : state.systems) system(*this, seconds);
    // The sounds that they have started need their files before this frame is heard.
    if (state.level != nullptr && !state.systems.empty()) state.level->reconcile();
    return {};
}

Result<> World::seek(double time) {
    State& state = *state_;
    if (!(std::abs(time) <= largest_number))
        return fail("bad-time", fmt::format("{} is not a time that a scene can have.", time));
    if (time < state.scene.time() || state.scene.time() < state.start_time) stop();
    if (time >= state.start_time) return advance(time - state.scene.time());

    if (Result<> started = advance(0); !started) return started;
    const double seconds = time - state.start_time;
    for (const ObjectId object : state.scene.with<Body>()) {
        const std::optional<BodyState> body = state.physics.body(object);
        if (!body) continue;
        const dmat4 earlier_from_start = to_matrix({body->centre.position + body->velocity * seconds,
                                                    turn_by(glm::radians(body->spin_degrees) * seconds)}) *
                                         to_matrix({-body->centre.position});
        const Pose pose{earlier_from_start * body->pose.space_from_local, body->pose.space};
        if (Result<> posed = state.scene.set_runtime_pose(object, {pose, body->straddles}); !posed) return posed;
    }
    state.scene.set_time(time);
    return {};
}

void World::stop() {
    state_->scene.clear_runtime_poses();
    state_->scene.set_time(state_->start_time);
    state_->paces.put_back(state_->scene);
    state_->physics = {};
    physics::show_ropes(state_->physics, state_->scene);
    state_->agents = {};
    state_->character.reset();
    state_->events.clear();
}

void World::add_system(System system) {
    state_->systems.push_back(std::move(system));
}

Scene& World::scene() {
    return state_->scene;
}

Physics& World::physics() {
    if (state_->def.bodies) state_->physics.take_edits(state_->scene, state_->collision);
    return state_->physics;
}

const CollisionWorld& World::collision() {
    state_->collision.update(state_->scene);
    return state_->collision;
}

Character* World::character() {
    return state_->character ? &*state_->character : nullptr;
}

const Player& World::player() const {
    return state_->player;
}

ObjectId World::player_object() const {
    return state_->player_object;
}

void World::place_character(const Character& character, const std::optional<dmat4>& end_from_start) {
    if (end_from_start && *end_from_start != dmat4(1)) state_->last_transition = *end_from_start;
    state_->character = character;
    state_->show_player(end_from_start);
}

void World::respawn() {
    state_->spawn();
}

const Pose& World::eye_pose() const {
    return state_->eye.pose();
}

Eye World::take_eye() {
    return state_->eye.take();
}

std::span<const PhysicsEvent> World::events() const {
    return state_->events;
}

std::vector<Error> World::take_messages() {
    return std::exchange(state_->messages, {});
}

} // namespace fold
