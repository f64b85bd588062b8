#pragma once

#include <foldspace/topology/topology.hpp>

/// What a level editor needs beside its widgets. A pixel is counted from the picture's top left corner.
namespace fold::editing {

/// A pinhole camera that looks along −Z.
class Lens {
public:
    Lens() : Lens({}, 60, {1, 1}) {}
    /// The pose may be scaled or reflected, as it is beyond a resizing opening or a mirror.
    Lens(const Pose& pose, double fov_degrees, const dvec2& size);

    const Pose& pose() const { return pose_; }
    const dvec2& size() const { return size_; }
    /// How far the picture is from the pinhole.
    double focal_pixels() const { return focal_; }
    /// The same lens as it stands at the end of a route, which is in `space`.
    Lens through(const Route& route, SpaceId space) const;

    /// Its parameter is depth.
    Ray ray(const dvec2& pixel) const;
    /// A point of the lens's space in the lens's own axes.
    dvec3 to_eye(const dvec3& point) const { return transform_point(eye_from_space_, point); }
    /// The pixel of a point in the lens's own axes, which must be in front of it.
    dvec2 pixel_of(const dvec3& in_eye) const;
    /// The pixel of a point of the lens's space. Nothing if it is behind the lens.
    std::optional<dvec2> project(const dvec3& point) const;
    /// How many metres of the lens's space a pixel spans at a point.
    double pixel_metres(const dvec3& point) const;

private:
    Pose pose_;
    dmat4 eye_from_space_;
    double fov_degrees_;
    dvec2 size_;
    double focal_; ///< In pixels.
};

/// A route that a lens sees along, for drawing over a picture.
struct Vista {
    Lens lens; ///< In the space at the route's end.
    Route route;
    std::vector<ObjectId> portals; ///< Those of the route's entries.
    ObjectId exit;                 ///< The portal that it comes out of, if any.
    std::vector<dvec4> planes;     ///< In the lens's own axes. What it sees is in front of them all.

    SpaceId space() const { return lens.pose().space; }
    /// The pixels of the part of a line, or of a convex polygon, that is inside the planes. Empty if none is.
    std::vector<dvec2> project(std::span<const dvec3> corners) const;
};

/// Another name for `Vista`.
using View = Vista;

/// The direct view, then those through the fewest openings, up to `most` in all. None is smaller than a few pixels.
std::vector<Vista> find_views(const Topology& topology, const Lens& lens, std::size_t most = 32);

/// Whether the line of sight to a point of a view's space takes that view's route. Geometry is not considered.
bool sees(const Topology& topology, const Lens& eye, const Vista& view, const dvec3& point);

/// The view to handle a place in: one that sees it, by the route `preferred` if that does, else any of its space.
/// `views` is what `find_views` gave. Null if none is of its space.
const Vista* view_of(const Topology& topology, std::span<const Vista> views, const Place& place,
                     std::span<const ObjectId> preferred = {});

/// The corners of an outline in the XY plane of a pose, counter-clockwise from +Z.
std::vector<dvec3> outline_corners(const dmat4& space_from_outline, const dvec2& half_size, OpeningShape shape);

} // namespace fold::editing
