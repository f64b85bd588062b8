#pragma once

#include "navigation/patch.hpp"
#include "topology/bent_route.hpp"

#include <deque>

namespace fold::navigation {

struct Cell;
struct Doorway;
class WalkMesh;

/// A segment over which one cell leads into another, with the target on its right as seen from above.
struct Gate {
    Gate(const dvec2& start, const dvec2& end, Cell* into)
        : ends{start, end}, far_ends{start, end}, length(glm::distance(start, end)),
          forward(-left_of(end - start) / length), target(into) {}

    std::array<dvec2, 2> ends;
    std::array<dvec2, 2> far_ends; ///< The same in the target's mesh. They differ only through an opening.
    double length;
    dvec2 forward;
    Cell* target;
    std::array<bool, 2> turns{true, true}; ///< Whether a shortest walk may turn at each end.

    /// What the current search knows: the shortest distance to each end, and that at which it last turned there.
    std::uint64_t search = 0;
    std::array<double, 2> reached{};
    std::array<double, 2> turned{};
};

/// Where an opening's front crosses a cell. A walk from the left of the segment cannot go on in the same space.
struct Barrier {
    dvec2 start{0};
    dvec2 end{0};
};

/// A point inside a cell at which a walk that comes from one side may turn.
struct Post {
    dvec2 position{0};
    HalfPlane seen_from;
    Cell* target = nullptr;

    std::uint64_t search = 0;
    double turned = 0;
};

/// A convex piece of ground.
struct Cell {
    /// A mesh stops a walker's radius short of a wall. A threshold is laid over it, and spans the rest of the way to an
    /// opening. It is two cells, one for each direction, so that the overlap gives no second copy of any walk.
    enum class Kind { polygon, threshold_in, threshold_out };

    Kind kind = Kind::polygon;
    WalkMesh* mesh = nullptr;
    std::vector<dvec3> corners; ///< Counter-clockwise from above.
    const Patch* patch = nullptr;
    std::uint32_t polygon = 0;
    ivec2 tile{0};
    Doorway* doorway = nullptr;
    bool buried = false; ///< It is a floor inside a solid, whose walls part it from every other cell.

    /// Filled by `WalkMesh::link`, or for the way into an opening by each search.
    bool linked = false;
    std::vector<Gate> gates;
    std::vector<Barrier> barriers;
    std::vector<Post> posts;

    std::uint64_t search = 0;  ///< The search that made the gates into an opening.
    std::uint64_t goal_of = 0; ///< The search whose goal is in it.

    double height_at(const dvec2& point) const { return patch ? patch->height_at(polygon, point) : corners[0].y; }
    bool level() const { return !patch || patch->polygons()[polygon].level; }
};

/// The part of an opening that a walker's centre can pass at one floor.
struct Threshold {
    double left = 0; ///< Along `Doorway::across`.
    double right = 0;
    double floor = 0;
    Cell in;
    Cell out;
};

/// An opening as one mesh sees it.
struct Doorway {
    ObjectId portal;
    OpeningIndex opening = no_opening;
    Aperture aperture;     ///< In the mesh's coordinates.
    bool passable = false; ///< Upright, and no window or mirror.
    bool enterable = false;
    Bounds bounds; ///< Of everything that it affects.
    std::optional<std::deque<Threshold>> thresholds;

    dvec2 forward() const { return glm::normalize(plan(aperture.normal)); }
    /// To the right of one who faces it.
    dvec2 across() const { return left_of(forward()); }
    dvec2 point(double along, double ahead) const {
        return plan(aperture.centre) + along * across() + ahead * forward();
    }
    double half_width() const { return aperture.reach_along(raised(across(), 0)); }
};

} // namespace fold::navigation
