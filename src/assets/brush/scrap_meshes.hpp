#pragma once

#include "assets/brush/carving.hpp"

#include <foldspace/assets/mesh.hpp>

namespace fold::csg {

/// The part of a brush's surface that has one material, in its object's coordinates.
struct BrushMesh {
    std::string material;
    bool drawn = true;
    std::shared_ptr<const Mesh> mesh;
};

/// The metres by which each polygon reaches past its edges, in its own plane. Neighbours round their shared corners
/// differently, and one's corner may lie along another's edge, so exact polygons would let a few rays between them.
inline constexpr double seam_overlap = 2 * on_plane;

/// `has_seams` is false for a convex brush on its own, whose faces share every corner and so need no overlap.
std::vector<BrushMesh> meshes_of(const PlacedBrush& solid, std::span<const Scrap> scraps, bool has_seams);

} // namespace fold::csg
