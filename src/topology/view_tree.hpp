#pragma once

#include <foldspace/topology/topology.hpp>

namespace fold {

/// A pinhole camera's pixels. The ray through a point of the picture is `(x, y, -1)` in the eye's axes, where
/// `point = (x, -y) * focal + centre`, and pixel (0, 0) samples the point (0.5, 0.5).
struct Lens {
    dvec2 size{1};
    dvec2 centre{0.5};
    double focal = 1;
    bool parallel = false; ///< Whether `(x, y, 0)` is instead where the ray starts, along −Z.
};

/// Where rays from one point meet an opening. Each member is a linear function of the ray's `(x, y, -1)`.
/// For parallel rays, `nearness` is instead the Z at the plane, and the other two need no dividing.
struct RayAperture {
    dvec3 nearness{0}; ///< One over the ray's parameter at the plane. Positive when it meets the front.
    dvec3 across_x{0}; ///< Over `nearness`, the crossing's X in half widths.
    dvec3 across_y{0};
};

/// A route that a camera sees along.
struct View {
    std::uint32_t parent = 0;
    std::uint32_t end = 1; ///< One past its last descendant.
    OpeningIndex entry = no_opening;
    SpaceId space;
    int hops = 0;
    bool closed = false; ///< Past the depth or the budget: its opening is drawn, and nothing beyond.
    dmat4 space_from_eye{1};
    RayAperture aperture; ///< In the eye's axes.
    dvec2 low{0};         ///< Its bounds in the picture.
    dvec2 high{0};
};

struct ViewTree {
    /// Each view comes before its descendants, and they follow it directly. The first is the eye's own.
    std::vector<View> views;
    bool over_budget = false;
};

/// The views that any pixel's centre may see along. Within `budget`, the largest in the picture come first.
ViewTree build_view_tree(const Topology& topology, const Pose& eye, const Lens& lens, int depth, std::size_t budget);

/// Appends the planes, in the eye's axes, that narrow a view's parent to the view. With those of its ancestors, what
/// is seen through its opening is in front of them all. Their normals are unit vectors. The view must not be the first.
void add_bounding_planes(const Topology& topology, const ViewTree& tree, std::uint32_t view,
                         std::vector<dvec4>& planes);

} // namespace fold
