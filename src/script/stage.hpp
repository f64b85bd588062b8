#pragma once

#include "core/jobs.hpp"
#include "scene/originals.hpp"
#include "script/rules.hpp"

#include <chrono>

namespace fold {
namespace script {

/// One level of a game, from when it is loaded or resumed until it is left.
struct Stage {
    Stage(Level opened, std::filesystem::path from) : level(std::move(opened)), path(std::move(from)) {}

    Level level;
    std::filesystem::path path; ///< Empty for the game's first level.
    WorldDef world_def;
    std::shared_ptr<Originals> originals;
    std::optional<World> world;
    std::optional<Rules> rules;
    GameSettings settings;
    std::vector<std::string> action_names; ///< Of those settings.
    std::optional<std::uint64_t> settings_version;
    bool has_begun = false;
    /// The scene's time is the origin and a whole number of steps, so that no rounding gathers.
    double origin = 0;
    std::uint64_t steps = 0;
};

/// Fails with the first of the level's problems that is an error.
Result<Level> open_sound_level(const std::filesystem::path& path, const LevelOptions& options);

/// The first in the scene, or null.
const GameSettings* settings_in(const Scene& scene);

} // namespace script

struct Playthrough::State {
    PlaythroughDef def;
    std::function<Result<Level>()> reopen;
    std::filesystem::path folder;
    GameSettings first_settings;
    std::unique_ptr<script::Stage> stage;
    std::uint64_t worlds_begun = 0;

    std::uint64_t steps = 0;
    double unspent = 0;
    bool has_ended = false;
    bool flying = false;
    script::Actions actions;
    std::vector<InputEntry> given;
    std::deque<InputEntry> replayed;
    std::vector<InputEntry> recorded;
    script::Actions::Names doubted; ///< Replayed actions that the game lacks, and that have had their warning.

    std::vector<System> systems;
    std::map<std::string, HostFunction> host_functions;
    std::vector<PhysicsEvent> events;
    std::vector<Error> messages;
    std::chrono::steady_clock::time_point last_poll;

    std::filesystem::path loading_path;
    std::optional<BackgroundJob<Result<Level>>> loading;
    bool goes_on = false; ///< Whether the level that is loading is wanted now.

    std::string entry_game = "[]"; ///< `game` as this level began with it.
    std::string checkpoint;
    bool has_new_checkpoint = false;

    CameraFollower camera;
    ObjectId last_camera;
    dmat4 shown_from_stepped{1}; ///< Between the spaces of the last eye that was taken, and of its step.
    bool cuts = true;

    // stage.cpp

    /// A stage with its player and the built-in tools, whose edits are kept from now on. It has no world yet.
    Result<std::unique_ptr<script::Stage>> prepare(Level level, std::filesystem::path path) const;
    void give_world(script::Stage& made);
    void enter(std::unique_ptr<script::Stage> next);
    /// Makes a stage of a level, with `game` as that text of saved tables has it.
    Result<> begin_level(Level level, std::filesystem::path path, std::string game);
    Result<Level> open_level(const std::filesystem::path& path) const;
    void follow_settings(script::Stage& of) const;
    void keep_player();
    void start_loading(const std::filesystem::path& path);
    Result<> go_on();
    void collect_messages();

    // playthrough.cpp

    Result<> begin();
    Result<> step(Playthrough& game, std::uint64_t count);
    void warn_of_unknown_actions(const InputEntry& entry);
    void take_input(std::vector<InputEntry>& widgets);
    Result<> serve_requests();
    void take_in_scripts();

    // saves.cpp

    Result<std::string> save(bool is_checkpoint);
    Result<> resume(std::string_view text, bool is_checkpoint);
    Result<> resume_checkpoint();
};

} // namespace fold
