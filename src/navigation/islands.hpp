#pragma once

#include "navigation/atlas.hpp"

#include <unordered_set>

namespace fold::navigation {

/// Counts the tiles that some cells lie in.
class TileCount {
public:
    void add(const Cell& cell) {
        if (cell.kind == Cell::Kind::polygon) tiles_.insert(cell.patch);
    }
    /// Each storey of a tile counts.
    std::size_t count() const { return tiles_.size(); }

private:
    std::unordered_set<const Patch*> tiles_;
};

/// The sizes that entering each resizing opening at most once could give a walker, its own first. Empty if there are
/// too many to try.
std::vector<double> scales_within_reach(const Topology& topology, double own);

/// Whether the goal has no ground, or is on an island that the start is not on, which a search would learn only by
/// exhaustion. An island runs on through openings, and one of more than `most_tiles` is not recognised.
///
/// Where openings resize, this must hold at each size that entering each of them at most once could give.
bool marooned(Atlas& atlas, const PathQuery& query, const Spot& start, std::size_t most_tiles);

} // namespace fold::navigation
