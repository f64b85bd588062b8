#pragma once

#include <foldspace/scene/scene.hpp>

#include <deque>
#include <functional>

namespace fold {

/// Takes back one change. Running it while recording records the change again, so undo and redo are one mechanism.
using Inverse = std::function<void(Scene::State&)>;

/// One transaction's inverses, in the order of the changes.
struct Step {
    std::string label;
    std::uint64_t revision = 0; ///< The scene's, once the step has been run.
    std::vector<Inverse> inverses;
    /// The objects that it can bring back. Their rows stay empty until it is dropped, so that they keep their ids.
    std::vector<ObjectId> parked;
};

struct Journal {
    std::deque<Step> undo;
    std::deque<Step> redo;
    std::vector<Step> open; ///< Transactions in progress, the outermost first.
    int pauses = 0;
    std::uint64_t revision = 0;
    std::uint64_t last_revision = 0;

    bool recording() const { return !open.empty() && pauses == 0; }
    void record(Inverse inverse) { open.back().inverses.push_back(std::move(inverse)); }
};

} // namespace fold
