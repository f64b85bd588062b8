#include "assets/brush/shapes.hpp"

#include "core/geometry.hpp"

#include <algorithm>
#include <numbers>

namespace fold::csg {
namespace {

/// The cosine of 44°, so that an entry for a box's side is never taken for a bevel between two sides.
constexpr double least_likeness = 0.72;
constexpr double alike_within = 1e-9;

Polytope ramp_of(const dvec3& half) {
    return prism_of({{-half.x, -half.y, half.z}, -half, {-half.x, half.y, -half.z}}, {2 * half.x, 0, 0});
}

std::vector<Polytope> stairs_of(const dvec3& half, int steps) {
    std::vector<Polytope> columns;
    for (int step = 0; step < steps; ++step) {
        const double near_share = static_cast<double>(step) / steps;
        const double far_share = static_cast<double>(step + 1) / steps;
        columns.push_back(
            box_of({{-half.x, -half.y, glm::mix(half.z, -half.z, far_share)},
                    {half.x, glm::mix(-half.y, half.y, far_share), glm::mix(half.z, -half.z, near_share)}}));
    }
    return columns;
}

Polytope cylinder_of(const dvec3& half, int sides) {
    Winding base;
    for (int side = 0; side < sides; ++side) {
        const double angle = 2 * std::numbers::pi * side / sides;
        base.emplace_back(half.x * std::cos(angle), -half.y, -half.z * std::sin(angle));
    }
    return prism_of(base, {0, 2 * half.y, 0});
}

/// Marks the facets that look toward a point.
void mark_inner(std::vector<Polytope>& pieces, const dvec3& inside) {
    for (Polytope& piece : pieces)
        for (Facet& facet : piece.facets) facet.inner = facet.plane.height_of(inside) > on_plane;
}

std::vector<Polytope> arch_of(const dvec3& half, int stones, double thickness) {
    constexpr double least_share_open = 0.01;
    const dvec3 foot(0, -half.y, -half.z);
    const dvec2 outer(half.x, 2 * half.y);
    const dvec2 inner = glm::max(outer - thickness, outer * least_share_open);
    const auto on_ellipse = [&](const dvec2& radii, int joint) {
        const double angle = std::numbers::pi * joint / stones;
        return foot + dvec3(radii.x * std::cos(angle), joint == stones ? 0 : radii.y * std::sin(angle), 0);
    };
    std::vector<Polytope> ring;
    for (int stone = 0; stone < stones; ++stone)
        ring.push_back(prism_of({on_ellipse(inner, stone), on_ellipse(outer, stone), on_ellipse(outer, stone + 1),
                                 on_ellipse(inner, stone + 1)},
                                {0, 0, 2 * half.z}));
    mark_inner(ring, {0, -half.y, 0});
    return ring;
}

std::vector<Polytope> room_of(const dvec3& half, double thickness) {
    std::vector<Polytope> slabs;
    Bounds rest{-half - thickness, half + thickness};
    for (const int axis : {1, 2, 0}) {
        Bounds low = rest;
        Bounds high = rest;
        low.high[axis] = rest.low[axis] = -half[axis];
        high.low[axis] = rest.high[axis] = half[axis];
        slabs.push_back(box_of(low));
        slabs.push_back(box_of(high));
    }
    mark_inner(slabs, dvec3(0));
    return slabs;
}

std::vector<Polytope> untagged_pieces(const Brush& brush) {
    if (!brush.points.empty()) {
        std::optional<Polytope> hull = hull_of(brush.points);
        return hull ? std::vector{std::move(*hull)} : std::vector<Polytope>();
    }
    const dvec3 half = brush.size / 2.0;
    if (std::min({half.x, half.y, half.z}) < on_plane) return {};
    const double thickness = std::max(brush.thickness, 4 * on_plane);
    switch (brush.shape) {
    case BrushShape::ramp: return {ramp_of(half)};
    case BrushShape::stairs: return stairs_of(half, brush.segments);
    case BrushShape::arch: return arch_of(half, std::max(brush.segments, 2), thickness);
    case BrushShape::cylinder: return {cylinder_of(half, std::max(brush.segments, 3))};
    case BrushShape::room: return room_of(half, thickness);
    case BrushShape::box: break;
    }
    return {box_of({-half, half})};
}

/// Gives each entry of `faces` to the facets that are most like it, unless another entry is more like those.
void tag_facets(std::vector<Polytope>& pieces, const std::vector<BrushFace>& faces) {
    std::vector<Facet*> facets;
    for (Polytope& piece : pieces)
        for (Facet& facet : piece.facets) facets.push_back(&facet);
    std::vector<double> taken_with(facets.size(), least_likeness);
    for (std::size_t entry = 0; entry < faces.size(); ++entry) {
        const dvec3 normal = faces[entry].normal / std::max(glm::length(faces[entry].normal), alike_within);
        const auto likeness = [&](const Facet* facet) {
            return facet->inner == faces[entry].inner ? glm::dot(facet->plane.normal, normal) : -1;
        };
        const double best = likeness(*std::ranges::max_element(facets, {}, likeness));
        for (std::size_t at = 0; at < facets.size(); ++at) {
            if (likeness(facets[at]) < best - alike_within || best < taken_with[at]) continue;
            taken_with[at] = best;
            facets[at]->tag = static_cast<int>(entry);
        }
    }
}

} // namespace

std::vector<Polytope> pieces_of(const Brush& brush) {
    std::vector<Polytope> pieces = untagged_pieces(brush);
    // Sizes that differ by more than a double holds leave a facet with no area, and so no normal.
    std::erase_if(pieces, [](const Polytope& piece) {
        return !std::ranges::all_of(piece.facets, [](const Facet& facet) { return is_finite(facet.plane.normal); });
    });
    if (!pieces.empty()) tag_facets(pieces, brush.faces);
    return pieces;
}

Bounds brush_bounds(const Brush& brush) {
    if (!brush.points.empty()) return bounds_round(brush.points);
    const dvec3 half = brush.size / 2.0 + (brush.shape == BrushShape::room ? brush.thickness : 0);
    return {-half, half};
}

TextureMap TextureMap::from(const dmat4& these_from_other) const {
    const dmat3 for_gradients = glm::transpose(dmat3(these_from_other));
    return {for_gradients * u, for_gradients * v, uv_at(dvec3(these_from_other[3]))};
}

TextureMap texture_map(const BrushFace& face, double texture_size, const dvec3& normal) {
    constexpr double level_cosine = 0.9999;
    const bool is_level = std::abs(normal.y) > level_cosine;
    const dvec3 level = is_level ? dvec3(1, 0, 0) : glm::normalize(glm::cross(dvec3(0, 1, 0), normal));
    const dvec3 right = face.u.value_or(level / texture_size);
    const dvec3 down = face.v.value_or(glm::cross(level, normal) / texture_size);
    const double cosine = std::cos(glm::radians(face.rotation_degrees));
    const double sine = std::sin(glm::radians(face.rotation_degrees));
    return {(right * cosine - down * sine) / face.scale.x, (right * sine + down * cosine) / face.scale.y, face.offset};
}

dmat4 texture_from_object(const Brush& brush, const dmat4& siblings_from_object) {
    if (!brush.lock_textures) return siblings_from_object;
    // Rounded, so that a turn's last bits do not count as a change of scale.
    constexpr double steps = 1e12;
    dmat4 scaling(1);
    for (int axis = 0; axis < 3; ++axis)
        scaling[axis][axis] = std::max(std::round(glm::length(siblings_from_object[axis]) * steps), 1.0) / steps;
    return scaling;
}

} // namespace fold::csg
