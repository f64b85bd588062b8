// A running world as JSON. Numbers are written in full, so a resumed world takes the same steps as one that ran on.
#include "core/files.hpp"
#include "core/json_field.hpp"
#include "navigation/snapshot.hpp"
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
constexpr std::uintmax_t max_file_bytes = std::uintmax_t{1} << 30;

struct Saved : Snapshot {
    std::optional<Character> character;
    std::function<void(Agents&, Scene&)> restore_agents;
    std::function<void(Paces&, Scene&)> restore_paces;
};

Saved read_save(const Scene& scene, std::string_view text) {
    const JsonField document = JsonField::parse(text, "bad-save", largest_saved_number);
    if (!document["foldspace_save"]) throw Failure("bad-save", "it is not a saved world");
    if (document["foldspace_save"].number() != format_version)
        throw Failure("bad-save", "another version of Foldspace wrote it");
    Saved saved{read_snapshot(document, scene)};
    saved.restore_agents = navigation::read_agents(document["agents"], scene);
    saved.restore_paces = Paces::read(document["animators"]);
    if (document["player"]) saved.character = read_character(document["player"], scene);
    return saved;
}

} // namespace

std::string World::save() const {
    State& state = *state_;
    state.take_edits();
    state.collision.update(state.scene);
    Json document = write_snapshot(take_snapshot(state.physics, state.scene, state.collision), state.scene);
    document["foldspace_save"] = format_version;
    document["agents"] = navigation::write_agents(state.agents, state.scene);
    document["animators"] = state.paces.save(state.scene);
    if (state.character) document["player"] = write_character(*state.character, state.scene);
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
    for (const std::string& id : saved.unknown_bodies)
        state.messages.push_back({"unknown-body", fmt::format("The saved body \"{}\" is not in the level.", id)});

    stop();
    if (state.def.player) state.spawn();
    saved.restore_paces(state.paces, state.scene);
    saved.restore_agents(state.agents, state.scene);
    if (Result<> restored = restore_snapshot(state.physics, state.scene, state.collision, saved); !restored)
        return restored;
    if (state.character && saved.character) {
        state.character = saved.character;
        state.show_player(std::nullopt);
    }
    // Showing the player has moved its object, which is no edit.
    const collision::PendingEdits edits = collision::pending_edits(state.collision);
    state.collision.update(state.scene);
    collision::set_pending_edits(state.collision, edits);
    return {};
}

} // namespace fold
