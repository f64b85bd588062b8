#pragma once

#include "assets/brush/polytope.hpp"

#include <foldspace/assets/brush.hpp>

namespace fold::csg {

/// The convex solids that a brush is made of, in its object's coordinates. None if it has no volume. Each facet is
/// tagged with the entry of `faces` that is for it.
std::vector<Polytope> pieces_of(const Brush& brush);

/// The box round those solids. It costs less than making them.
Bounds brush_bounds(const Brush& brush);

/// An affine map from points to a texture's coordinates.
struct TextureMap {
    dvec3 u{1, 0, 0};
    dvec3 v{0, 0, 1};
    dvec2 offset{0};

    dvec2 uv_at(const dvec3& point) const { return dvec2(glm::dot(u, point), glm::dot(v, point)) + offset; }
    /// The same texture, for points that are given in other coordinates.
    TextureMap from(const dmat4& these_from_other) const;
};

/// `normal` is that of the face, in the same coordinates as the points will be.
TextureMap texture_map(const BrushFace& face, double texture_size, const dvec3& normal);

/// Where a brush's textures are laid out: in its siblings' coordinates, or if they are locked, in its own in metres.
dmat4 texture_from_object(const Brush& brush, const dmat4& siblings_from_object);

} // namespace fold::csg
