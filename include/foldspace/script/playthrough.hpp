#pragma once

#include <foldspace/runtime/world.hpp>
#include <foldspace/scene/rule_components.hpp>
#include <foldspace/script/input.hpp>

namespace fold {

/// A function of the program's that scripts call as `host.NAME(…)`. An error becomes the script's.
using HostFunction = std::function<Result<Data>(std::span<const Data> arguments)>;

struct PlaythroughDef {
    bool player = true;
    /// The id of a camera to start at in the first level, in place of its `Player`.
    std::string camera;
    std::optional<Eye> start; ///< Or an eye to start at.
    /// Whether a script's fault fails `advance`. Otherwise it is a message, and stops that script alone.
    bool stops_at_fault = false;
    /// Whether `advance` waits for a level that is loading. Otherwise it returns, and no time passes.
    bool waits_for_levels = true;
    /// Takes in scripts, levels, models and images that change on disk.
    bool hot_reload = false;
    bool records = false; ///< Keeps all input for `recorded`.
    LevelOptions levels;
};

/// A game as it runs, with no window and no GPU: a level, its world and its rules, on a fixed step and from level to
/// level. The same level and input give the same result, however time is divided between calls.
///
/// A step goes in this order: input, the world, widgets, scripts that start, contacts and crossings, actions, sight,
/// timers, `update`, and each added system.
class Playthrough {
public:
    using System = std::function<void(Playthrough& game)>;
    static constexpr double step_seconds = Physics::step_seconds;

    /// Fails as `Level::open` does, or with the level's first error. No rule runs until the first `advance`.
    static Result<Playthrough> open(const std::filesystem::path& level, const PlaythroughDef& def = {});
    /// Takes a level that is already open. Saves and checkpoints go back to the level that `reopen` gives.
    static Result<Playthrough> take(Level level, std::function<Result<Level>()> reopen, const PlaythroughDef& def = {});
    Playthrough(Playthrough&&) noexcept;
    Playthrough& operator=(Playthrough&&) noexcept;
    ~Playthrough();

    /// Takes the whole steps that fit, and keeps the rest for the next call. Fails with "bad-time", and if the
    /// definition says so with a script's fault or the error of a level that a script loads.
    Result<> advance(double seconds);
    /// Seconds since the game began, across levels.
    double seconds() const;
    /// What `advance` has been given and has not yet spent.
    double unspent_seconds() const;
    /// Whether a script has ended the game. No more steps are taken.
    bool has_ended() const;

    /// Input for the next step. Its `at` is ignored.
    void give(InputEntry entry);
    /// Input for its own times. Of entries that are past, only what is held counts.
    void replay(std::vector<InputEntry> entries);
    std::span<const InputEntry> recorded() const;
    bool is_down(std::string_view action) const;
    /// Whether an action went down in this step.
    bool was_pressed(std::string_view action) const;
    bool is_flying() const;

    /// These are replaced when a level is loaded or a save is resumed. Edits to the scene are part of the game.
    Level& level();
    World& world();
    /// Rises each time that they are.
    std::uint64_t worlds_begun() const;
    const GameSettings& settings() const;
    /// The eye for the next picture: the player's, with turns that await the next step, or the camera that a script
    /// chose.
    Eye take_eye();
    /// Where that eye is at the last step, for sound.
    Pose listener() const;
    /// What happened in the last `advance`, in the present world.
    std::span<const PhysicsEvent> events() const;
    /// Faults, reloads and warnings since the last call. What scripts print has the code "printed", and what they
    /// say to the player "said".
    std::vector<Error> take_messages();

    /// The scripts' `game` table. An object in it reads as its id.
    Data game();
    void set_game(const Data& game);
    /// Calls a function of an object's script, if it has one.
    void send(ObjectId object, const std::string& function, std::span<const Data> arguments = {});
    void provide(const std::string& name, HostFunction function);
    /// Adds something to run at the end of every step, in every level.
    void add_system(System system);

    /// Goes on to another level after this step, with `game` as it is then. The file is read in the background.
    void load(const std::filesystem::path& level);
    bool is_loading() const;
    /// Goes back to the first level, as a new game.
    Result<> restart();

    /// The whole game as JSON. Fails with "cannot-save-now" while a level loads, or a script is inside `wait`.
    Result<std::string> save();
    /// Goes on from a save of this game, or from one that `World::save` wrote. Fails with "bad-save" or the level's
    /// error, and then changes nothing.
    Result<> resume(std::string_view saved);
    /// The same with a file, as `World::save_file` does.
    Result<> save_file(const std::filesystem::path& path);
    Result<> resume_file(const std::filesystem::path& path);
    /// The save of the checkpoint that a script has made since the last call, if any.
    std::optional<std::string> take_checkpoint();

    /// The library's own.
    struct State;

private:
    explicit Playthrough(std::unique_ptr<State> state);

    std::unique_ptr<State> state_;
};

/// The JSON that `foldspace simulate` prints. It spends the last part of a step on the bodies, so call it last.
std::string final_report(Playthrough& game, bool with_events = false);

} // namespace fold
