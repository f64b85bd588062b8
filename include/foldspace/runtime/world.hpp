#pragma once

#include <foldspace/level/level.hpp>
#include <foldspace/physics/physics.hpp>
#include <foldspace/runtime/eyes.hpp>

#include <functional>

namespace fold {

struct WorldDef {
    /// Puts a character in the world: with its eye at `start`, else at the first `Player`, else at the first camera.
    bool player = false;
    std::optional<Eye> start;
    /// False leaves the bodies and agents alone, for a world in which another program moves them.
    bool bodies = true;
    /// False leaves the character to `place_character`.
    bool walks = true;
    /// Takes in instances, models and images that change on disk.
    bool hot_reload = false;
    /// Takes in the level's own file too, which drops any edits that were not saved.
    bool reload_own_file = false;
};

/// Runs a scene, one frame at a time, with no need of a GPU. It borrows the level or scene, which must outlive it and
/// may be edited between frames. It changes only the scene's time and run-time poses, the blends that go by speed,
/// and what files on disk change. It also removes transient sounds when they have ended.
///
/// A frame goes in this order: files and streaming, time, bodies and agents, the player, then each added system.
class World {
public:
    using System = std::function<void(World& world, double seconds)>;

    explicit World(Level& level, const WorldDef& def = {});
    explicit World(Scene& scene, const WorldDef& def = {});
    World(World&&) noexcept;
    World& operator=(World&&) noexcept;
    /// Leaves the scene as it stands. `stop` puts it back.
    ~World();

    /// Runs one frame. Fails with "bad-time" as `Physics::advance` does.
    Result<> advance(double seconds, const CharacterInput& input = {});
    /// Advances to a time of the scene's. For an earlier one it starts again, and before the start it shows each body
    /// where its first velocity says that it was.
    Result<> seek(double time);
    /// Puts back the scene's time and removes every run-time pose. The next frame starts from the beginning.
    void stop();
    /// Adds something to run at the end of every frame. A system must not add another.
    void add_system(System system);

    Scene& scene();
    Physics& physics();
    /// Up to date with the scene as it is now.
    const CollisionWorld& collision();

    /// Null without a player. A game may change it between frames.
    Character* character();
    /// The character's sizes and speeds.
    const Player& player() const;
    /// The `Player` object that the character started from, which follows it. There may be none.
    ObjectId player_object() const;
    /// Shows a character that was stepped elsewhere. `end_from_start` is the map of the openings that it has crossed
    /// since it was last shown, or nothing if it jumped there.
    void place_character(const Character& character, const std::optional<dmat4>& end_from_start);
    /// Puts the character back at its start.
    void respawn();
    /// Where the player's eye is. Without a player it is `WorldDef::start`.
    const Pose& eye_pose() const;
    /// The player's eye for the next picture, with `crossed` covering every frame since the last call.
    Eye take_eye();

    /// What happened to the bodies and the player in the last frame. The player's have `player_object` as their object.
    std::span<const PhysicsEvent> events() const;
    /// Reloads, and what went wrong without stopping the world, since the last call. A reload's code is "reloaded".
    std::vector<Error> take_messages();

    /// The time, the bodies and the player as JSON, which names objects by their ids. Edits to the scene are not in it.
    std::string save() const;
    /// Goes on from a save of the same level. Bodies that only one of the two has are left as authored, or dropped with
    /// a message. Fails with "bad-save", and then changes nothing.
    Result<> resume(std::string_view saved);
    /// The same with a file, which is replaced in one step. Saving refuses a level's files, as `Level::check_outputs`
    /// does.
    Result<> save_file(const std::filesystem::path& path) const;
    Result<> resume_file(const std::filesystem::path& path);

    /// The library's own.
    struct State;

private:
    std::unique_ptr<State> state_;
};

} // namespace fold
