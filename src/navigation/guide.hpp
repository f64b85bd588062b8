#pragma once

#include "navigation/atlas.hpp"

namespace fold::navigation {

/// Tells one search where its goal is, and how far is left at the least.
///
/// The straight line to the goal is no such bound, since an opening may be a short cut. The bound is the least, over
/// the goal and every opening of the mesh, of the line to that and what must remain after it.
class Guide {
public:
    struct Aim {
        dvec2 position{0};
        double remaining = 0; ///< Less the half width of an opening's part, as any point of it will do.
        const Doorway* doorway = nullptr;
    };

    struct Directions {
        std::vector<Aim> aims;
        double least_remaining = infinity;
        dvec2 goal{0};
    };

    Guide(Atlas& atlas, const PathQuery& query);

    /// The first call for a mesh also marks the cells of it that hold the goal.
    const Directions& directions(WalkMesh& mesh);

    /// A bound on the rest of a walk that leaves `from` in a straight line and passes between two points.
    /// If it has no way on but through a doorway, `only` names that.
    static double bound(const Directions& directions, const Doorway* only, const dvec2& from, const dvec2& left,
                        const dvec2& right);

private:
    Atlas& atlas_;
    Place goal_;
    ObjectId goal_mover_;
    const DoorDistances& door_distances_;
    std::unordered_map<const WalkMesh*, Directions> directions_;
};

/// The best spot for a place among the meshes of its space.
Spot locate(Atlas& atlas, const Place& place, double scale);

} // namespace fold::navigation
