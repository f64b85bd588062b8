#include "assets/brush/polytope.hpp"

#include <algorithm>

namespace fold::csg {
namespace {

/// A square in a plane, round the point of it that is nearest to `centre`.
Winding square_in(const HalfSpace& plane, const dvec3& centre, double half_side) {
    const dvec3 middle = centre - plane.normal * plane.height_of(centre);
    const dvec3 aside = std::abs(plane.normal.y) < 0.7 ? dvec3(0, 1, 0) : dvec3(1, 0, 0);
    const dvec3 right = glm::normalize(glm::cross(aside, plane.normal)) * half_side;
    const dvec3 up = glm::cross(plane.normal, right);
    return {middle - right - up, middle + right - up, middle + right + up, middle - right + up};
}

Facet facet_through(Winding corners) {
    const HalfSpace plane = HalfSpace::through(corners.front(), glm::normalize(area_vector(corners)));
    return {plane, std::move(corners)};
}

void fit_bounds(Polytope& solid) {
    solid.bounds = {};
    for (const Facet& facet : solid.facets) solid.bounds.add(bounds_round(facet.corners));
}

/// The part of one plane that is behind all the others. Of two equal planes the first has it.
Winding face_of(std::span<const HalfSpace> planes, std::size_t index, Winding corners) {
    for (std::size_t other = 0; other < planes.size() && !corners.empty(); ++other) {
        if (other == index) continue;
        Halves halves = halves_of(corners, planes[other]);
        const bool is_in_plane = halves.front.empty() && halves.back.empty();
        const bool keeps_it = index < other && glm::dot(planes[index].normal, planes[other].normal) > 0;
        if (!(is_in_plane && keeps_it)) corners = std::move(halves.back);
    }
    return corners;
}

} // namespace

dvec3 middle_of(const Winding& corners) {
    dvec3 sum{0};
    for (const dvec3& corner : corners) sum += corner;
    return sum / static_cast<double>(corners.size());
}

dvec3 area_vector(const Winding& corners) {
    dvec3 sum{0};
    for (std::size_t at = 2; at < corners.size(); ++at)
        sum += glm::cross(corners[at - 1] - corners[0], corners[at] - corners[0]);
    return sum / 2.0;
}

Bounds bounds_round(std::span<const dvec3> points) {
    Bounds bounds;
    for (const dvec3& point : points) bounds.add(point);
    return bounds;
}

double volume_of(const Polytope& solid) {
    double volume = 0;
    for (const Facet& facet : solid.facets)
        volume += glm::dot(area_vector(facet.corners), facet.corners.front() - solid.bounds.low) / 3;
    return volume;
}

std::vector<dvec3> corners_of(const Polytope& solid) {
    std::vector<dvec3> found;
    for (const Facet& facet : solid.facets) {
        for (const dvec3& corner : facet.corners) {
            const auto is_same = [&](const dvec3& known) { return glm::distance(known, corner) < on_plane; };
            if (std::ranges::none_of(found, is_same)) found.push_back(corner);
        }
    }
    return found;
}

Halves halves_of(const Winding& corners, const HalfSpace& plane) {
    bool any_front = false;
    bool any_back = false;
    for (const dvec3& corner : corners) {
        const double height = plane.height_of(corner);
        any_front = any_front || height > on_plane;
        any_back = any_back || height < -on_plane;
    }
    Halves halves;
    if (any_front != any_back) (any_front ? halves.front : halves.back) = corners;
    if (!any_front || !any_back) return halves;

    for (std::size_t at = 0; at < corners.size(); ++at) {
        const dvec3& from = corners[at];
        const dvec3& to = corners[(at + 1) % corners.size()];
        const double from_height = plane.height_of(from);
        const double to_height = plane.height_of(to);
        if (from_height >= -on_plane) halves.front.push_back(from);
        if (from_height <= on_plane) halves.back.push_back(from);
        if (std::min(from_height, to_height) >= -on_plane || std::max(from_height, to_height) <= on_plane) continue;
        const dvec3 crossing = from + (to - from) * (from_height / (from_height - to_height));
        halves.front.push_back(crossing);
        halves.back.push_back(crossing);
    }
    return halves;
}

std::optional<Polytope> bounded_by(std::span<const HalfSpace> planes, const dvec3& centre, double reach) {
    Polytope solid;
    for (std::size_t index = 0; index < planes.size(); ++index) {
        Winding corners = face_of(planes, index, square_in(planes[index], centre, 2 * reach));
        if (corners.size() < 3) continue;
        const auto is_near = [&](const dvec3& corner) { return glm::distance(corner, centre) <= reach; };
        if (!std::ranges::all_of(corners, is_near)) return std::nullopt;
        solid.facets.push_back({.plane = planes[index], .corners = std::move(corners), .tag = static_cast<int>(index)});
    }
    if (solid.facets.size() < 4) return std::nullopt;
    fit_bounds(solid);
    return solid;
}

Polytope prism_of(const Winding& base, const dvec3& sweep) {
    Polytope solid;
    solid.facets.reserve(base.size() + 2);
    Winding top = base;
    for (dvec3& corner : top) corner += sweep;
    for (std::size_t at = 0; at < base.size(); ++at) {
        const std::size_t next = (at + 1) % base.size();
        solid.facets.push_back(facet_through({base[at], base[next], top[next], top[at]}));
    }
    solid.facets.push_back(facet_through({base.rbegin(), base.rend()}));
    solid.facets.push_back(facet_through(std::move(top)));
    fit_bounds(solid);
    return solid;
}

Polytope box_of(const Bounds& bounds) {
    const auto& [low, high] = bounds;
    return prism_of({low, {high.x, low.y, low.z}, {high.x, high.y, low.z}, {low.x, high.y, low.z}},
                    {0, 0, high.z - low.z});
}

Polytope mapped(Polytope solid, const dmat4& to_from_from) {
    const dmat3 for_normals = glm::transpose(glm::inverse(dmat3(to_from_from)));
    const bool reflects = glm::determinant(dmat3(to_from_from)) < 0;
    for (Facet& facet : solid.facets) {
        const dvec3 in_plane =
            facet.corners.front() - facet.plane.normal * facet.plane.height_of(facet.corners.front());
        facet.plane = HalfSpace::through(transform_point(to_from_from, in_plane),
                                         glm::normalize(for_normals * facet.plane.normal));
        for (dvec3& corner : facet.corners) corner = transform_point(to_from_from, corner);
        if (reflects) std::ranges::reverse(facet.corners);
    }
    fit_bounds(solid);
    return solid;
}

} // namespace fold::csg
