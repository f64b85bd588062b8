#pragma once

#include <foldspace/core/ids.hpp>

#include <memory>
#include <string>
#include <vector>

namespace fold {

/// What happened to one row since a feed was last read.
struct RowChange {
    enum Kind : std::uint8_t {
        /// Its own transform changed: by an edit, by time or by its run-time pose. Descendants are not listed.
        moved = 1,
        /// It was made or deleted, or its effective parent, frame, space or visibility changed, or it began or ceased
        /// to define a frame. Every row that this affects is listed.
        restructured = 2,
        /// A component was set or removed.
        components = 4,
        /// Its id or label changed.
        renamed = 8,
    };

    std::uint32_t row = 0; ///< `Scene::at_row` gives the object there now, if any.
    std::uint8_t kinds = 0;
};

struct Changes {
    std::vector<RowChange> rows;        ///< Each row at most once.
    std::vector<std::string> materials; ///< Those set or removed.
    bool environments = false;

    bool empty() const { return rows.empty() && materials.empty() && !environments; }
};

/// One reader's list of what changed in a scene. It may outlive the scene.
class ChangeFeed {
public:
    /// The library's own. `Scene::subscribe` makes a feed.
    struct State;

    ChangeFeed() = default;
    explicit ChangeFeed(std::shared_ptr<State> state) : state_(std::move(state)) {}

    /// What changed since the last call. The first call lists everything, with every kind.
    /// It costs as much as the list is long.
    Changes take();

private:
    std::shared_ptr<State> state_;
};

} // namespace fold
