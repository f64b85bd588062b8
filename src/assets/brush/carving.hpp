#pragma once

#include "assets/brush/shapes.hpp"

/// Finds the surface that is left of a brush among its siblings.
namespace fold::csg {

/// A brush in the coordinates that it shares with its siblings.
struct PlacedBrush {
    PlacedBrush(Brush placed, const dmat4& its_siblings_from_object, const dmat4& its_texture_from_object);

    Brush brush;
    dmat4 siblings_from_object;
    dmat4 texture_from_object;
    std::vector<Polytope> pieces;
    Bounds bounds;
};

/// A sibling that hides what is inside it or against it.
struct Cover {
    const PlacedBrush* solid = nullptr;
    bool wins = false; ///< Where the two have faces in one plane that look one way, this one's is kept.
};

struct Surroundings {
    std::vector<const PlacedBrush*> cutters; ///< Where two cut the same face, the earlier one gives its look.
    std::vector<Cover> covers;
    /// Only the surface of what is inside this box is wanted.
    std::optional<Bounds> within;
};

/// A convex part of a surface.
struct Scrap {
    Winding corners;
    dvec3 normal{0};
    const PlacedBrush* source = nullptr; ///< The brush itself, or the cutter whose side this is.
    const Facet* facet = nullptr;        ///< Of the source.
};

/// Over all siblings that cover each other, the scraps are exactly the boundary of their union, less the cutters.
std::vector<Scrap> carve(const PlacedBrush& solid, const Surroundings& around);

} // namespace fold::csg
