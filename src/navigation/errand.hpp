#pragma once

#include <foldspace/navigation/navigation.hpp>

namespace fold::navigation {

/// What is kept of one agent between steps.
struct Errand {
    static constexpr double long_ago = 1e6;
    /// The first search may cover this many tiles, which it waits for.
    static constexpr std::uint32_t first_tile_budget = 16;

    /// Each position is relative to the point's ground, so that a plan rides along with it.
    std::vector<PathPoint> ahead;
    double remaining = 0;
    ObjectId ground;
    dmat4 last_space_from_ground{1};
    Pose shown; ///< Where it was last put. An edit that moves it from there ends its plan.

    double since_plan = long_ago;
    /// It counts the tiles that a search visits, built or not, so that no plan depends on what workers have finished.
    std::uint32_t tile_budget = first_tile_budget;
    std::uint32_t unfinished_tries = 0;
    Place planned_target;
    std::uint64_t planned_portals = 0;

    double pace = 0; ///< How fast it walked in the last step, in its own units.

    bool falling = false;
    dvec3 velocity{0};       ///< While it falls.
    bool strayed = false;    ///< It has left its path since it planned.
    bool arrived = false;    ///< It is as near to its target as it can get.
    bool keeps_left = false; ///< The side on which it is passing something.
    ObjectId blocker;        ///< What is in its way.
    double waited = 0;
    double squeezing = 0; ///< For so many more seconds it walks through other agents.
    bool warned = false;

    void forget_plan() {
        ahead.clear();
        since_plan = long_ago;
    }
};

} // namespace fold::navigation
