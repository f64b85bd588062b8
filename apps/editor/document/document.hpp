#pragma once

#include <foldspace/collision/collision_world.hpp>
#include <foldspace/editing/shaping.hpp>
#include <foldspace/editing/workspace.hpp>
#include <foldspace/level/level.hpp>
#include <foldspace/scene/edits.hpp>
#include <foldspace/ui/signs.hpp>

#include <QTimer>

#include <functional>
#include <unordered_set>

namespace fold::editor {

/// How the editor opens a level: with every check that `foldspace check` runs.
LevelOptions level_options();

/// The open level, and what the panels share about it. They change it through the library and then call `changed`.
class Document {
public:
    /// What the panels must catch up with.
    struct Update {
        bool replaced = false; ///< It is another level, and every id of the last one is void.
        bool content = false;
        bool hierarchy = false; ///< More than positions changed.
        bool selection = false;
        bool problems = false;
        bool state = false; ///< What it is busy with, its file or whether it is saved.
        bool space = false; ///< The camera is in another.
    };

    /// A level with the slow part of showing it done, which any thread may do.
    struct Prepared {
        explicit Prepared(Level opened);

        Level level;
        CollisionWorld collision;
        std::vector<Problem> problems;
    };

    /// A level that waits while one of its instances is edited.
    struct SetAside {
        Prepared open;
        std::optional<std::uint64_t> saved_revision;
    };

    enum class Activity { editing, dragging, loading, playing };

    Document();

    void listen(std::function<void(const Update&)> listener) { listeners_.push_back(std::move(listener)); }
    /// Shows a line to the user.
    std::function<void(const QString& message, bool is_error)> say = [](const QString&, bool) {};

    Level& level() { return open_.level; }
    Scene& scene() { return open_.level.scene(); }
    /// Up to date with the scene.
    CollisionWorld& collision();
    void replace(Prepared prepared);
    SetAside set_aside(Prepared instead);
    void take_back(SetAside waiting);

    /// That of the level's file, or else the one that its paths start from.
    std::filesystem::path folder() const;
    /// A path of the scene's as the file spells it, and back. They differ once the level is saved to another folder.
    std::string path_as_saved(const std::string& held) const;
    std::string path_as_held(const std::string& saved) const;

    /// Tells the panels what has happened to the scene.
    void changed();
    /// Likewise after an edit, and says why if it failed. Returns whether it worked.
    template <class T>
    bool done(const Result<T>& result) {
        if (result)
            withdraw_report();
        else
            report(result.error());
        changed();
        return result.has_value();
    }
    /// It also selects what was made.
    bool done(const Result<Edited>& result);
    bool done(const Result<ObjectId>& made);
    void report(const Error& error);
    /// Runs `change` with each number below `count`, as one undo step. The first failure takes it all back.
    bool edit_each(std::string label, std::size_t count, const std::function<Result<>(std::size_t)>& change);
    bool edit(std::string label, const std::function<Result<>()>& change) {
        return edit_each(std::move(label), 1, [&](std::size_t) { return change(); });
    }

    /// The last is the one that was picked most recently.
    const std::vector<ObjectId>& selection() const { return selection_; }
    ObjectId current() const { return selection_.empty() ? ObjectId() : selection_.back(); }
    bool is_selected(ObjectId object) const { return selected_.contains(object); }
    void select(std::vector<ObjectId> objects);
    /// With Shift or Ctrl they are added, or if they are all selected already, taken out.
    void select_with(std::vector<ObjectId> objects, Qt::KeyboardModifiers modifiers);
    std::vector<ObjectId> selected_brushes(SpaceId in_space);
    /// The face that was last pointed at, while its brush is all that is selected.
    std::optional<editing::FaceId> face() const;
    void select_face(const editing::FaceId& face);
    /// The one that the camera is in.
    SpaceId space() const { return open_.level.scene().has_space(space_) ? space_ : SpaceId{}; }
    void set_space(SpaceId space);

    void begin_shaping(std::unique_ptr<editing::Shaping> shaping);
    void continue_shaping(const Ray& ray, double step);
    /// Ends a stage, and after the last selects what was made. Returns whether there is another.
    bool advance_shaping();
    void cancel_shaping();
    const editing::Shaping* shaping() const { return shaping_.get(); }
    /// What a gesture is making, or else the selection.
    const std::vector<ObjectId>& outlined() const { return shaping_ ? shaping_->subjects() : selection_; }

    /// Brings back what is hidden only in the editor, until editing goes on.
    void reveal_for_play() { revealed_.emplace(scene()); }

    const std::vector<Problem>& problems() const { return open_.problems; }
    std::vector<const Problem*> problems_of(ObjectId object) const;

    Activity activity() const { return activity_; }
    bool is_editing() const { return activity_ == Activity::editing; }
    void set_activity(Activity activity);

    bool is_modified();
    /// Whether the level as it is now matches its file.
    void set_saved(bool saved);

private:
    void notify(const Update& update) const;
    void withdraw_report();
    void index_problems();
    void check();

    Prepared open_;
    std::unique_ptr<editing::Shaping> shaping_;
    std::optional<editing::Revealed> revealed_;
    std::optional<editing::FaceId> face_;
    SpaceId space_;
    ChangeFeed feed_;
    Signs signs_;
    std::vector<ObjectId> selection_;
    std::unordered_set<ObjectId> selected_;
    std::unordered_multimap<ObjectId, const Problem*> problems_by_object_;
    std::optional<std::uint64_t> saved_revision_;
    Activity activity_ = Activity::editing;
    bool hierarchy_is_stale_ = false;
    bool reported_ = false; ///< The line shown says that an edit failed.
    QTimer check_timer_;
    std::vector<std::function<void(const Update&)>> listeners_;
};

/// An object's name, or else its id.
QString label_of(const Scene& scene, ObjectId object);
QString label_of(const Scene& scene, SpaceId space);

} // namespace fold::editor
