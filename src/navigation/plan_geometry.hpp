#pragma once

#include "core/geometry.hpp"

#include <foldspace/core/ids.hpp>

#include <algorithm>
#include <array>
#include <optional>
#include <span>
#include <vector>

/// Geometry as seen from above, in a navigation mesh's coordinates, where +Y is up.
namespace fold::navigation {

/// Points nearer than this are the same point.
inline constexpr double touching = 1e-6;

/// Counter-clockwise from outside.
struct Triangle : std::array<dvec3, 3> {
    ObjectId object;
};

inline dvec2 plan(const dvec3& point) {
    return {point.x, point.z};
}

inline dvec3 raised(const dvec2& point, double height) {
    return {point.x, height, point.y};
}

/// The side on which the inside of a polygon lies, for an edge that runs counter-clockwise from above.
inline dvec2 left_of(const dvec2& direction) {
    return {direction.y, -direction.x};
}

/// The points whose height is not negative. The default holds every point.
struct HalfPlane {
    dvec2 origin{0};
    dvec2 normal{0}; ///< Unit.

    double height_of(const dvec2& point) const { return glm::dot(point - origin, normal); }
};

inline HalfPlane left_of(const dvec2& from, const dvec2& to) {
    return {from, left_of(glm::normalize(to - from))};
}

/// Part of a segment, as fractions of its length.
struct Interval {
    double low = 0;
    double high = 1;

    bool empty() const { return !(low <= high); }

    /// Keeps what is not negative of a quantity that is linear along the segment.
    void keep_positive(double at_start, double at_end) {
        if (at_start >= 0 && at_end >= 0) return;
        if (at_start < 0 && at_end < 0)
            high = -infinity;
        else if (at_start < 0)
            low = std::max(low, at_start / (at_start - at_end));
        else
            high = std::min(high, at_start / (at_start - at_end));
    }

    void keep_inside(const HalfPlane& side, const dvec2& start, const dvec2& end, double slack = touching / 100) {
        keep_positive(side.height_of(start) + slack, side.height_of(end) + slack);
    }
};

/// How far along a segment its nearest point to `point` is.
inline double nearest_along(const dvec2& start, const dvec2& end, const dvec2& point) {
    const dvec2 step = end - start;
    const double squared = glm::dot(step, step);
    return squared > 0 ? std::clamp(glm::dot(point - start, step) / squared, 0.0, 1.0) : 0;
}

/// The part of a segment inside a convex polygon.
inline Interval inside(std::span<const dvec3> polygon, const dvec2& start, const dvec2& end) {
    Interval part;
    for (std::size_t index = 0; index < polygon.size(); ++index)
        part.keep_inside(left_of(plan(polygon[index]), plan(polygon[(index + 1) % polygon.size()])), start, end);
    return part;
}

inline dvec2 nearest_on_outline(std::span<const dvec3> polygon, const dvec2& point) {
    dvec2 nearest = plan(polygon.front());
    for (std::size_t index = 0; index < polygon.size(); ++index) {
        const dvec2 start = plan(polygon[index]);
        const dvec2 end = plan(polygon[(index + 1) % polygon.size()]);
        const dvec2 candidate = glm::mix(start, end, nearest_along(start, end, point));
        if (glm::distance(candidate, point) < glm::distance(nearest, point)) nearest = candidate;
    }
    return nearest;
}

inline dvec2 nearest_in(std::span<const dvec3> polygon, const dvec2& point) {
    return inside(polygon, point, point).empty() ? nearest_on_outline(polygon, point) : point;
}

/// The bounds of the part of a triangle that is inside a box.
Bounds bounds_inside(const Triangle& triangle, const Bounds& box);

/// The least `t` from 0 to 1 at which `from + t * line` meets a triangle, from either side.
std::optional<double> first_hit(std::span<const Triangle> triangles, const dvec3& from, const dvec3& line);

/// The objects that have a point inside them. Each one's triangles must come together, with all that are over and under
/// the point.
std::vector<ObjectId> solids_round(std::span<const Triangle> triangles, const dvec3& point);

} // namespace fold::navigation
