#pragma once

#include <foldspace/scene/scene.hpp>

/// Undo and redo. A scene keeps its own history, of the changes made inside transactions.
namespace fold {

/// The most steps that a history keeps. The oldest go first.
inline constexpr std::size_t max_undo_steps = 10'000;

/// Makes one undo step of every change to the scene until `commit`: objects, components of any type, materials and the
/// root environment, but not time, run-time poses or the members of instances. Without `commit` the changes are taken
/// back. A transaction begun inside another becomes part of it, and must end first. It must not outlive the scene.
///
/// One may stay open over many frames, as for a drag.
class Transaction {
public:
    Transaction(Scene& scene, std::string label);
    Transaction(const Transaction&) = delete;
    Transaction& operator=(const Transaction&) = delete;
    ~Transaction();

    /// Ends it and keeps the changes. If there were none, the history stays as it was.
    void commit();
    /// Ends it and takes the changes back.
    void cancel();

private:
    Scene::State* scene_; ///< Null once it has ended.
};

/// A view of a scene's history. It holds nothing itself, so make one wherever it is needed.
class History {
public:
    explicit History(Scene& scene) : scene_(&scene.state()) {}

    /// The label of the step that `undo` would take back. Nothing if there is none, or a transaction is open.
    std::optional<std::string> undo_label() const;
    std::optional<std::string> redo_label() const;
    /// Returns whether there was a step. An object that comes back has the `ObjectId` that it had.
    bool undo();
    bool redo();
    /// Forgets every step.
    void clear();
    /// Names the state that the transactions have led to: undo returns to the earlier number. Compare it with the
    /// number at the last save to tell whether there is anything to save.
    std::uint64_t revision() const;

private:
    Scene::State* scene_;
};

} // namespace fold
