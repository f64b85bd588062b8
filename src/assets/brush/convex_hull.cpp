// The hull of a few points: every plane through three of them that has the rest behind it.
#include "assets/brush/polytope.hpp"

#include <foldspace/assets/brush.hpp>

#include <algorithm>
#include <bitset>

namespace fold::csg {
namespace {

using PointSet = std::bitset<max_brush_points>;

/// A plane that has no point in front of it, and the points that lie in it.
struct Support {
    HalfSpace plane;
    PointSet touched;
};

const dvec3& furthest(std::span<const dvec3> points, const auto& distance_of) {
    return *std::ranges::max_element(points, {}, distance_of);
}

/// The plane of the widest triangle among some points, which rounding tilts least. Nothing if they lie in a line.
std::optional<HalfSpace> plane_among(std::span<const dvec3> points) {
    const dvec3 first = furthest(points, [&](const dvec3& point) { return glm::distance(point, points.front()); });
    const dvec3 along = furthest(points, [&](const dvec3& point) { return glm::distance(point, first); }) - first;
    const auto spread = [&](const dvec3& point) { return glm::length(glm::cross(along, point - first)); };
    const dvec3 third = furthest(points, spread);
    if (!(spread(third) > on_plane * glm::length(along))) return std::nullopt;
    return HalfSpace::through(first, glm::normalize(glm::cross(along, third - first)));
}

std::optional<Support> support_through(std::span<const dvec3> points, const dvec3& a, const dvec3& b, const dvec3& c) {
    const dvec3 normal = glm::cross(b - a, c - a);
    const double length = glm::length(normal);
    if (!(length > on_plane * on_plane)) return std::nullopt;
    Support support{HalfSpace::through(a, normal / length)};
    bool any_front = false;
    bool any_back = false;
    for (std::size_t at = 0; at < points.size(); ++at) {
        const double height = support.plane.height_of(points[at]);
        any_front = any_front || height > on_plane;
        any_back = any_back || height < -on_plane;
        if (any_front && any_back) return std::nullopt;
        support.touched[at] = std::abs(height) <= on_plane;
    }

    std::vector<dvec3> touched;
    for (std::size_t at = 0; at < points.size(); ++at)
        if (support.touched[at]) touched.push_back(points[at]);
    const std::optional<HalfSpace> best = touched.empty() ? std::nullopt : plane_among(touched);
    if (!best) return std::nullopt;
    const dvec3 outward = any_front ? -support.plane.normal : support.plane.normal;
    support.plane = glm::dot(best->normal, outward) > 0 ? *best : best->flipped();
    return support;
}

std::vector<Support> supports_of(std::span<const dvec3> points) {
    std::vector<Support> found;
    for (std::size_t first = 0; first < points.size(); ++first) {
        for (std::size_t second = first + 1; second < points.size(); ++second) {
            PointSet known;
            for (const Support& support : found)
                if (support.touched[first] && support.touched[second]) known |= support.touched;
            for (std::size_t third = second + 1; third < points.size(); ++third) {
                if (known[third]) continue;
                const auto support = support_through(points, points[first], points[second], points[third]);
                if (!support) continue;
                std::erase_if(found, [&](const Support& old) { return (old.touched & ~support->touched).none(); });
                found.push_back(*support);
                known |= support->touched;
            }
        }
    }
    return found;
}

} // namespace

bool spans_volume(std::span<const dvec3> points) {
    const std::optional<HalfSpace> plane = points.size() < 4 ? std::nullopt : plane_among(points);
    return plane && std::ranges::any_of(
                        points, [&](const dvec3& point) { return std::abs(plane->height_of(point)) > 4 * on_plane; });
}

std::optional<Polytope> hull_of(std::span<const dvec3> points) {
    if (points.size() > max_brush_points || !spans_volume(points)) return std::nullopt;
    std::vector<HalfSpace> planes;
    for (const Support& support : supports_of(points)) planes.push_back(support.plane);
    const Bounds bounds = bounds_round(points);
    std::optional<Polytope> hull = bounded_by(planes, bounds.centre(), glm::length(bounds.size()));
    if (!hull) return hull;

    // Clipping finds each corner again, but not to its last bit.
    for (Facet& facet : hull->facets) {
        facet.tag = -1;
        for (dvec3& corner : facet.corners) {
            const dvec3& nearest = furthest(points, [&](const dvec3& point) { return -glm::distance(point, corner); });
            if (glm::distance(nearest, corner) < on_plane) corner = nearest;
        }
    }
    hull->bounds = bounds;
    return hull;
}

} // namespace fold::csg
