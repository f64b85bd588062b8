// A running world as JSON. Numbers are written in full, so a resumed world takes the same steps as one that ran on.
#include "core/files.hpp"
#include "core/json_field.hpp"
#include "physics/snapshot.hpp"
#include "runtime/state.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <algorithm>

// Error "bad-save": A file is not a saved world, is damaged, or does not fit the level.

namespace fold {
namespace {

using namespace physics;

constexpr int format_version = 1;
constexpr double largest_saved_number = 1e30;
/// Past this a double no longer holds every whole number.
constexpr std::size_t most_counted = std::size_t{1} << 53;
constexpr double smallest_saved_scale = 1e-6;
/// How far from 1 the length of a unit vector or quaternion may be.
constexpr double unit_tolerance = 1e-6;
constexpr double latest_saved_time = 1e11;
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
void fields(Archive& field, BodySnapshot& body) {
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
    Json written;

    template <class T>
    void operator()(const char* key, T& value) {
        written[key] = write(value);
    }
    void positive(const char* key, double value) { written[key] = value; }

    template <class T>
    Json write(T& value) const {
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
    Json write(std::vector<T>& values) const {
        Json list = Json::array();
        for (T& value : values) list.push_back(write(value));
        return list;
    }
};

/// Throws a `Failure` at whatever it cannot read.
struct Reader {
    const Scene& scene;
    const JsonField& source;

    template <class T>
    void operator()(const char* key, T& value) const {
        const JsonField from = source[key];
        if (!from) from.refuse("is missing");
        read(from, value);
    }
    void positive(const char* key, double& value) const {
        (*this)(key, value);
        if (value < smallest_saved_scale) source[key].refuse("is not positive");
    }

    template <class T>
    void read(const JsonField& from, T& value) const {
        if constexpr (std::is_same_v<T, bool>) {
            value = from.flag(false);
        } else if constexpr (std::is_same_v<T, double>) {
            value = from.number();
        } else if constexpr (std::is_integral_v<T>) {
            value = static_cast<T>(from.below(most_counted));
        } else if constexpr (std::is_same_v<T, dvec3>) {
            value = from.vector(dvec3(0));
        } else if constexpr (std::is_same_v<T, dquat>) {
            const dvec4 numbers = from.vector(dvec4(0));
            value = {numbers.w, numbers.x, numbers.y, numbers.z};
            if (std::abs(glm::length(value) - 1) > unit_tolerance) from.refuse("is not a unit quaternion");
        } else if constexpr (std::is_same_v<T, SpaceId>) {
            const auto space = scene.find_space(from.text());
            if (!space) from.refuse(fmt::format("is {}, and the level has no such space", in_quotes(from.text())));
            value = *space;
        } else if constexpr (std::is_same_v<T, ObjectId>) {
            value = scene.find(from.text());
        } else {
            const Reader inner{scene, from};
            fields(inner, value);
        }
    }
    template <class T>
    void read(const JsonField& from, std::vector<T>& values) const {
        for (const JsonField& item : from.items()) read(item, values.emplace_back());
    }
};

struct Saved : Snapshot {
    std::vector<std::string> unknown;
    std::optional<Character> character;
};

Saved read_save(const Scene& scene, std::string_view text) {
    const JsonField document = JsonField::parse(text, "bad-save", largest_saved_number);
    if (!document["foldspace_save"]) throw Failure("bad-save", "it is not a saved world");
    if (document["foldspace_save"].number() != format_version)
        throw Failure("bad-save", "another version of Foldspace wrote it");
    const Reader field{scene, document};
    Saved saved;
    field("time", saved.time);
    field("origin", saved.origin);
    field("steps", saved.steps);
    const double stepped = saved.origin + static_cast<double>(saved.steps) * Physics::step_seconds;
    if (std::abs(saved.time) > latest_saved_time || std::abs(stepped - saved.time) > 1)
        throw Failure("bad-save", "its times disagree");
    if (!document["bodies"]) document["bodies"].refuse("is missing");
    for (const auto& [id, body] : document["bodies"].members()) {
        const ObjectId object = scene.find(id);
        if (scene.get<Body>(object) == nullptr)
            saved.unknown.push_back(id);
        else
            field.read(body, saved.bodies.emplace_back(BodySnapshot{{}, object}));
    }
    if (document["player"]) {
        field("player", saved.character.emplace());
        if (std::abs(glm::length(saved.character->up) - 1) > unit_tolerance)
            document["player"]["up"].refuse("is not a unit vector");
    }
    return saved;
}

} // namespace

std::string World::save() const {
    const Scene& scene = state_->scene;
    Snapshot snapshot = take_snapshot(state_->physics, scene);
    const Writer writer{scene};
    Json document{{"foldspace_save", format_version},
                  {"time", scene.time()},
                  {"origin", snapshot.origin},
                  {"steps", snapshot.steps},
                  {"bodies", Json::object()}};
    for (BodySnapshot& body : snapshot.bodies) document["bodies"][scene.id(body.object)] = writer.write(body);
    if (state_->character) document["player"] = writer.write(*state_->character);
    return document.dump(-1, ' ', false, Json::error_handler_t::replace) + "\n";
}

Result<> World::save_file(const std::filesystem::path& path) const {
    if (state_->level != nullptr)
        if (Result<> free = state_->level->check_outputs({&path, 1}); !free) return free;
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
    } catch (const Failure& failure) {
        return fail("bad-save", fmt::format("The saved world cannot be resumed: {}.", failure.what()));
    }
    for (const std::string& id : saved.unknown)
        state.messages.push_back({"unknown-body", fmt::format("The saved body \"{}\" is not in the level.", id)});

    stop();
    if (state.def.player) state.spawn();
    if (Result<> restored = restore_snapshot(state.physics, state.scene, state.collision, saved); !restored)
        return restored;
    if (state.character && saved.character) {
        state.character = saved.character;
        state.show_player(std::nullopt);
    }
    return state.physics.advance(state.scene, state.collision, 0);
}

} // namespace fold
