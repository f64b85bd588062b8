// A running world as JSON. Numbers are written in full, so a resumed world takes the same steps as one that ran on.
#include "core/files.hpp"
#include "physics/state.hpp"
#include "runtime/state.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <tuple>

namespace fold {
namespace {

using nlohmann::json;
using namespace physics;

constexpr int format_version = 1;
constexpr int max_nesting = 16;
constexpr std::uintmax_t max_file_bytes = std::uintmax_t{1} << 30;

/// The fields of each saved type, listed once for writing and for reading.
template <class Archive>
void fields(Archive& field, Kinematics& state) {
    field("centre", state.centre);
    field("rotation", state.rotation);
    field.positive("scale", state.scale);
    field("velocity", state.velocity);
    field("spin", state.spin);
    field("crossings", state.crossings);
    field("straddles", state.straddles);
}

template <class Archive>
void fields(Archive& field, Place& place) {
    field("position", place.position);
    field("space", place.space);
}

template <class Archive>
void fields(Archive& field, Impulse& impulse) {
    field("point", impulse.point);
    field("normal", impulse.normal);
    field("pressure", impulse.pressure);
    field("friction", impulse.friction);
}

template <class Archive>
void fields(Archive& field, Touching& touching) {
    field("other", touching.other);
    field("trigger", touching.trigger);
}

template <class Archive>
void fields(Archive& field, RigidBody& body) {
    field("now", body.now);
    field("before", body.before);
    field("step", body.step);
    field("turn", body.turn);
    field("x", body.body_from_object[0]);
    field("y", body.body_from_object[1]);
    field("z", body.body_from_object[2]);
    field("still_seconds", body.still_seconds);
    field("asleep", body.asleep);
    field("lost", body.lost);
    field("impulses", body.impulses);
    field("touching", body.touching);
}

template <class Archive>
void fields(Archive& field, Character& character) {
    field("centre", character.centre);
    field("up", character.up);
    field("heading", character.heading);
    field("pitch", character.pitch);
    field("roll", character.roll);
    field.positive("scale", character.scale);
    field("velocity", character.velocity);
    field("carried", character.carried);
    field("eye_lag", character.eye_lag);
    field("grounded", character.grounded);
    field("ground", character.ground);
    field("straddles", character.straddles);
    field("crossings", character.crossings);
}

struct Writer {
    const Scene& scene;
    json written;

    template <class T>
    void operator()(const char* key, T& value) {
        written[key] = write(value);
    }
    void positive(const char* key, double value) { written[key] = value; }

    template <class T>
    json write(T& value) const {
        if constexpr (std::is_arithmetic_v<T>)
            return value;
        else if constexpr (std::is_same_v<T, dvec3>)
            return {value.x, value.y, value.z};
        else if constexpr (std::is_same_v<T, dquat>)
            return {value.x, value.y, value.z, value.w};
        else if constexpr (std::is_same_v<T, SpaceId>)
            return scene.space_name(value);
        else if constexpr (std::is_same_v<T, ObjectId>)
            return scene.contains(value) ? scene.id(value) : "";
        else {
            Writer inner{scene};
            fields(inner, value);
            return std::move(inner.written);
        }
    }
    template <class T>
    json write(std::vector<T>& values) const {
        json list = json::array();
        for (T& value : values) list.push_back(write(value));
        return list;
    }
};

/// Throws at whatever it cannot read.
struct Reader {
    const Scene& scene;
    const json& source;

    template <class T>
    void operator()(const char* key, T& value) const {
        read(source.at(key), value);
    }
    void positive(const char* key, double& value) const {
        (*this)(key, value);
        if (value < 1e-6) throw std::runtime_error(fmt::format("\"{}\" is not positive", key));
    }

    static double number(const json& from) {
        const auto value = from.get<double>();
        if (!(std::abs(value) <= 1e30)) throw std::runtime_error("a number is too large");
        return value;
    }

    template <class T>
    void read(const json& from, T& value) const {
        if constexpr (std::is_same_v<T, bool>)
            value = from.get<bool>();
        else if constexpr (std::is_same_v<T, double>)
            value = number(from);
        else if constexpr (std::is_integral_v<T>) {
            if (!from.is_number_unsigned()) throw std::runtime_error("a count is not a whole number");
            value = from.get<T>();
        } else if constexpr (std::is_same_v<T, dvec3>)
            value = {number(from.at(0)), number(from.at(1)), number(from.at(2))};
        else if constexpr (std::is_same_v<T, dquat>) {
            value = {number(from.at(3)), number(from.at(0)), number(from.at(1)), number(from.at(2))};
            if (std::abs(glm::length(value) - 1) > 1e-6)
                throw std::runtime_error("a rotation is not a unit quaternion");
        } else if constexpr (std::is_same_v<T, SpaceId>) {
            const auto space = scene.find_space(from.get<std::string>());
            if (!space) throw std::runtime_error(fmt::format("the level has no space {}", from.dump()));
            value = *space;
        } else if constexpr (std::is_same_v<T, ObjectId>)
            value = scene.find(from.get<std::string>());
        else {
            const Reader inner{scene, from};
            fields(inner, value);
        }
    }
    template <class T>
    void read(const json& from, std::vector<T>& values) const {
        for (const json& item : from) read(item, values.emplace_back());
    }
};

struct Saved {
    double time = 0;
    double origin = 0;
    std::int64_t steps = 0;
    std::vector<RigidBody> bodies;
    std::vector<std::string> unknown;
    std::optional<Character> character;
};

Saved read_save(const Scene& scene, std::string_view text) {
    const json document = json::parse(text, [](int depth, json::parse_event_t, const json&) {
        if (depth > max_nesting) throw std::runtime_error("it is nested too deeply");
        return true;
    });
    if (!document.contains("foldspace_save")) throw std::runtime_error("it is not a saved world");
    if (document["foldspace_save"] != format_version) throw std::runtime_error("another version of Foldspace wrote it");
    const Reader field{scene, document};
    Saved saved;
    field("time", saved.time);
    field("origin", saved.origin);
    field("steps", saved.steps);
    const double stepped = saved.origin + static_cast<double>(saved.steps) * Physics::step_seconds;
    if (std::abs(saved.time) > 1e11 || std::abs(stepped - saved.time) > 1)
        throw std::runtime_error("its times disagree");
    for (const auto& item : document.at("bodies").items()) {
        const ObjectId object = scene.find(item.key());
        if (scene.get<Body>(object) == nullptr)
            saved.unknown.push_back(item.key());
        else
            field.read(item.value(), saved.bodies.emplace_back(RigidBody{object}));
    }
    if (document.contains("player")) {
        field("player", saved.character.emplace());
        if (std::abs(glm::length(saved.character->up) - 1) > 1e-6)
            throw std::runtime_error("\"up\" is not a unit vector");
    }
    return saved;
}

void restore(Physics::State& physics, const CollisionWorld::State& world, RigidBody& saved) {
    RigidBody* body = physics.find(saved.object);
    if (body == nullptr) return;
    if (BodyShape shape = make_shape(world, body->object, saved.body_from_object); !shape.parts.empty()) {
        body->body_from_object = saved.body_from_object;
        body->shape = std::move(shape);
    }
    std::tie(body->now, body->before, body->step, body->turn) =
        std::tie(saved.now, saved.before, saved.step, saved.turn);
    std::tie(body->still_seconds, body->asleep, body->lost) = std::tie(saved.still_seconds, saved.asleep, saved.lost);
    body->impulses = std::move(saved.impulses);
    body->touching = std::move(saved.touching);
    std::sort(body->touching.begin(), body->touching.end());
    body->shown_at_rest = false;
    physics.place(*body, world);
}

} // namespace

std::string World::save() const {
    const Scene& scene = state_->scene;
    const Physics::State& physics = state_->physics.state();
    const bool stepping = physics.shown_time == scene.time();
    const Writer writer{scene};
    json document{{"foldspace_save", format_version},
                  {"time", scene.time()},
                  {"origin", stepping ? physics.origin : scene.time()},
                  {"steps", stepping ? physics.steps : 0},
                  {"bodies", json::object()}};
    for (RigidBody* body : physics.bodies)
        if (scene.runtime_pose(body->object) != nullptr)
            document["bodies"][scene.id(body->object)] = writer.write(*body);
    if (state_->character) document["player"] = writer.write(*state_->character);
    return document.dump(-1, ' ', false, json::error_handler_t::replace) + "\n";
}

Result<> World::save_file(const std::filesystem::path& path) const {
    return write_file(path, save());
}

Result<> World::resume_file(const std::filesystem::path& path) {
    const Result<std::string> text = read_file(path, max_file_bytes);
    if (!text) return fail(text.error());
    return resume(*text).map_error([&](const Error& error) {
        return Error{error.code, path.string() + ": " + error.message};
    });
}

Result<> World::resume(std::string_view text) {
    State& state = *state_;
    Saved saved;
    try {
        saved = read_save(state.scene, text);
    } catch (const std::exception& error) {
        return fail("bad-save", fmt::format("The saved world cannot be resumed: {}.", error.what()));
    }
    for (const std::string& id : saved.unknown)
        state.messages.push_back({"unknown-body", fmt::format("The saved body \"{}\" is not in the level.", id)});

    stop();
    if (state.def.player) state.spawn();
    if (Result<> started = state.physics.advance(state.scene, state.collision, 0); !started) return started;
    Physics::State& physics = state.physics.state();
    physics.origin = saved.origin;
    physics.steps = saved.steps;
    physics.shown_time = saved.time;
    CollisionWorld::State& world = state.collision.state();
    state.scene.set_time(physics.time());
    world.update(state.scene);
    for (RigidBody& body : saved.bodies) restore(physics, world, body);
    state.scene.set_time(saved.time);
    world.update(state.scene);
    // Coming here was no edit, and wakes nothing.
    world.disturbances.clear();
    world.nudged.clear();
    world.all_disturbed = false;
    if (state.character && saved.character) {
        state.character = saved.character;
        state.show_player(std::nullopt);
    }
    return state.physics.advance(state.scene, state.collision, 0);
}

} // namespace fold
