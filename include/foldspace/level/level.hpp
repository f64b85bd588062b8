#pragma once

#include <foldspace/assets/library.hpp>
#include <foldspace/core/data.hpp>
#include <foldspace/level/checks.hpp>
#include <foldspace/scene/scene.hpp>

namespace fold {

struct LevelOptions {
    /// Levels that share a library share their models and images. Null makes one.
    std::shared_ptr<AssetLibrary> assets;
    /// Leaves each instance that has a `stream_within` to `Level::stream`. Otherwise everything is loaded.
    bool streaming = false;
    /// Half the side of Pulsar's cube mesh, which has changed over time. 0 takes 1 before version 2.2, and 100 from it.
    double pulsar_mesh_size = 0;
    /// What `Level::check` runs besides its own, such as `system_checks()`. They stop no level from opening.
    std::vector<LevelCheck> checks;
};

struct SaveOptions {
    std::filesystem::path path; ///< Empty saves to the level's own file.
    bool accept_losses = false; ///< Saves in spite of `Level::save_losses`.
};

/// What `Level::poll` found.
struct FileChanges {
    std::vector<std::filesystem::path> reloaded;
    std::vector<Problem> failed;   ///< Files that changed and cannot be read. Their last good content stays.
    bool own_file_changed = false; ///< Said once for each change. `Level::reload` takes it in.
};

/// A scene with the files behind it: its own, those of its level instances, and their models and images.
/// One thread at a time may use a level.
class Level {
public:
    /// An empty level with no file. Its paths are relative to the current folder.
    explicit Level(LevelOptions options = {});
    /// Reads a level, a Pulsar level or a glTF file, and all that it names. It fails only when nothing can be made of
    /// the file. Whatever else is wrong is left out or given its default, and is listed by `problems`.
    static Result<Level> open(const std::filesystem::path& path, LevelOptions options = {});
    /// As `open`, from a level's text. Its paths are relative to `folder`.
    static Result<Level> from_text(std::string text, const std::filesystem::path& folder = ".",
                                   LevelOptions options = {});

    Level(Level&&) noexcept;
    Level& operator=(Level&&) noexcept;
    ~Level();

    /// Its address stays the same when the level is moved or reloaded.
    Scene& scene();
    const Scene& scene() const;
    const std::shared_ptr<AssetLibrary>& assets() const;
    /// The file that it was opened from or last saved to, or empty.
    const std::filesystem::path& path() const;
    /// Whether that file is in Foldspace's format, so that `save` may write to it.
    bool has_level_file() const;
    /// Where a `path` in one of the object's components leads; with no object, one in a material or the environment.
    std::filesystem::path file_named(const std::string& path, ObjectId object = {}) const;
    /// The `path` to put in a component or a material so that it names a file.
    std::string path_to(const std::filesystem::path& file) const;
    /// The level's own materials, without those that its instances brought into the scene.
    std::vector<std::string> own_materials() const;
    /// The `data` at the file's top. Null stands for none. Undo does not see it.
    Data data() const;
    void set_data(const Data& data);

    /// Catches up with changes to the scene: loads what new paths name, and adds, replaces or removes the members of
    /// instances. Call it after edits, undo and redo, or every frame: it costs as much as has changed.
    void reconcile();
    /// Makes an instance whose `path` is `name` show a scene built in memory. Defining a name again replaces it.
    void define(const std::string& name, Scene content);

    /// Looks at every file in use, and reloads the instances, models, images and graphs that changed.
    /// It costs one `stat` a file, so call it a few times a second.
    FileChanges poll();
    /// Reads the level's own file again. Objects whose ids remain keep their `ObjectId`, and the undo history is
    /// cleared. On failure nothing changes.
    Result<> reload();

    /// Loads, in the background, each instance that has come within its `stream_within` openings of a space, and
    /// unloads each that is two further. Call it every frame with the camera's space. It waits only for an instance in
    /// that space itself, or with `wait` for all. Returns whether any is still loading.
    bool stream(SpaceId from, bool wait = false);

    /// What is wrong now: in the files read, in what they name, and in the pairing of portals.
    std::vector<Problem> problems() const;
    /// `problems`, what takes a look at the geometry to find, and what `LevelOptions::checks` find.
    std::vector<Problem> check() const;

    /// The level as `save` writes it, one object a line, for a file in `folder`. Empty keeps the paths as they are.
    std::string to_text(const std::filesystem::path& folder = {}) const;
    /// What saving would drop, as sentences: comments, values that could not be read or that no file may hold,
    /// assets that have no file, components that are not registered, and changes inside instances.
    std::vector<std::string> save_losses() const;
    /// Replaces the file in one step. Fails with "save-loses-content" unless the losses are accepted, and with
    /// "would-overwrite" for a file that the level names.
    Result<> save(const SaveOptions& options = {});
    /// For a program that is about to write pictures, sounds or saves. Fails with "would-overwrite" if any of the files
    /// is a level, or something that this level names, however its path is spelt.
    Result<> check_outputs(std::span<const std::filesystem::path> outputs) const;

    /// The objects, their descendants and their materials as a level's text, placed as they are in their spaces.
    std::string copy(std::span<const ObjectId> objects) const;
    /// Adds the objects of a level's text, in one transaction, at the same place in `parent`'s space.
    /// Ids that are taken and links that are paired within the text are made fresh. Returns the new roots.
    Result<std::vector<ObjectId>> paste(std::string text, ObjectId parent = {});

    /// The library's own access to the files.
    struct State;
    State& state() { return *state_; }
    const State& state() const { return *state_; }

private:
    explicit Level(std::unique_ptr<State> state);
    friend std::vector<Problem> check_file(const std::filesystem::path& path, LevelOptions options);

    std::unique_ptr<State> state_;
};

/// Everything that `Level::check` reports for a file, or the one reason why it cannot be opened.
std::vector<Problem> check_file(const std::filesystem::path& path, LevelOptions options = {});

/// "file:line: error: object: message cure [code]", on one line and with control characters escaped.
std::string to_string(const Problem& problem);

/// What `quick_fix` would do, as a button's label, or nothing where a problem has no such fix.
std::optional<std::string> quick_fix_label(const Scene& scene, const Problem& problem);
/// Applies that fix as one transaction.
Result<> quick_fix(Scene& scene, const Problem& problem);

} // namespace fold
