#pragma once

#include <foldspace/core/math.hpp>

#include <optional>
#include <span>
#include <vector>

/// Convex solids and polygons, which are cut only by planes.
namespace fold::csg {

/// Metres within which a point lies in a plane.
inline constexpr double on_plane = 1e-5;

/// What lies behind a plane. The normal is a unit vector, and points out.
struct HalfSpace {
    dvec3 normal{0, 1, 0};
    double distance = 0;

    static HalfSpace through(const dvec3& point, const dvec3& normal) { return {normal, glm::dot(normal, point)}; }
    double height_of(const dvec3& point) const { return glm::dot(normal, point) - distance; }
    HalfSpace flipped() const { return {-normal, -distance}; }
};

/// The corners of a convex polygon, counter-clockwise from its front.
using Winding = std::vector<dvec3>;

struct Facet {
    HalfSpace plane;
    Winding corners;
    bool inner = false; ///< It faces the inside of a room or an arch.
    /// Whoever made the solid says what this counts. For a brush it is the index of its `BrushFace`, or -1.
    int tag = -1;
};

/// A convex solid.
struct Polytope {
    std::vector<Facet> facets;
    Bounds bounds;
};

dvec3 middle_of(const Winding& corners);
/// Its length is the polygon's area.
dvec3 area_vector(const Winding& corners);
Bounds bounds_round(std::span<const dvec3> points);
double volume_of(const Polytope& solid);
/// Each corner once.
std::vector<dvec3> corners_of(const Polytope& solid);

/// The parts of a polygon on the two sides of a plane. Both are empty if it lies in the plane.
struct Halves {
    Winding front;
    Winding back;
};
Halves halves_of(const Winding& corners, const HalfSpace& plane);

/// What lies behind all the planes, with each facet tagged by its plane's index. Nothing if that has no volume, or
/// reaches further than `reach` from `centre`.
std::optional<Polytope> bounded_by(std::span<const HalfSpace> planes, const dvec3& centre, double reach);
/// Whether some points are not all in one plane.
bool spans_volume(std::span<const dvec3> points);
/// Nothing if they span no volume, or are more than `max_brush_points`.
std::optional<Polytope> hull_of(std::span<const dvec3> points);
/// A polygon swept along a vector that points out of its front.
Polytope prism_of(const Winding& base, const dvec3& sweep);
Polytope box_of(const Bounds& bounds);
/// The matrix may shear and reflect.
Polytope mapped(Polytope solid, const dmat4& to_from_from);

} // namespace fold::csg
