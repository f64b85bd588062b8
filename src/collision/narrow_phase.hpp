#pragma once

#include "collision/convex.hpp"

#include <foldspace/topology/topology.hpp>

namespace fold::collision {

/// How two shapes lie. The normal is a unit vector from the second to the first.
struct Gap {
    dvec3 normal{0, 1, 0};
    double distance = 0; ///< Negative where they overlap.
    dvec3 point{0};      ///< On the second.
};

/// Where two shapes touch along one normal, which points from the second to the first.
struct Patch {
    struct Point {
        dvec3 position; ///< On the second shape.
        double distance;
    };

    /// Two boxes may share an octagon. With fewer points, the choice among them would change from step to step.
    static constexpr std::size_t capacity = 8;

    dvec3 normal{0, 1, 0};
    std::array<Point, capacity> points;
    std::size_t count = 0;
    bool on_face = false; ///< The normal is that of a face of the second shape, which lies under the points.
    bool buried = false;  ///< The shapes overlap behind a cut, so the normal may say nothing of what is in front.

    std::span<const Point> span() const { return {points.data(), count}; }
    const Point& deepest() const { return points[0]; }
    /// Keeps those that span the most, the deepest first.
    void choose(std::span<const Point> candidates);
};

/// Openings in whose planes shapes end: nothing behind any of them is touched.
using Cuts = std::span<const Opening* const>;

/// Finds where two shapes touch. Faces count from `margin` apart. Edges count only once they touch, since a shape that
/// slides over a seam would otherwise be stopped by an edge that it was never going to meet.
bool collide(const Convex& a, const Convex& b, double margin, Cuts cuts, Patch& patch);

struct Impact {
    double t = 0;
    Gap gap;
};

/// When `a`, moved by `t * step`, first touches `b` with `begin <= t <= end` while closing on it.
std::optional<Impact> cast(Convex a, const dvec3& step, double begin, double end, const Convex& b);

} // namespace fold::collision
