#include "collision/bullet.hpp"
#include "collision/convex.hpp"

#include <LinearMath/btConvexHullComputer.h>

#include <algorithm>
#include <numbers>

namespace fold::collision {
namespace {

constexpr int direction_count = 128;
constexpr double least_hull_size = 1e-3;
/// Of the diagonal. A flatter hull is thickened by this much to each side.
constexpr double least_thickness_share = 2e-3;

std::vector<dvec3> furthest_points(std::span<const dvec3> points, const dvec3& size) {
    std::vector<dvec3> furthest;
    for (int index = 0; index < direction_count; ++index) {
        const double y = 1 - 2.0 * index / (direction_count - 1);
        const double angle = index * 2 * std::numbers::pi / std::numbers::phi;
        const double across = std::sqrt(1 - y * y);
        // Dividing by the size spreads the directions evenly over a long or flat shape too.
        const dvec3 direction = dvec3(across * std::cos(angle), y, across * std::sin(angle)) / size;
        furthest.push_back(*std::max_element(points.begin(), points.end(), [&](const dvec3& a, const dvec3& b) {
            return glm::dot(a, direction) < glm::dot(b, direction);
        }));
    }
    return furthest;
}

Hull wrap(const std::vector<dvec3>& points) {
    btConvexHullComputer computer;
    computer.compute(&points.front().x, sizeof(dvec3), static_cast<int>(points.size()), 0, 0);
    Hull hull;
    for (int index = 0; index < computer.vertices.size(); ++index)
        hull.vertices.push_back(points[static_cast<std::size_t>(computer.original_vertex_index[index])]);
    const dvec3 apex = points.front();
    dvec3 moment(0);
    for (int index = 0; index < computer.faces.size(); ++index) {
        Hull::Face face{dvec3(0)};
        const btConvexHullComputer::Edge* first = &computer.edges[computer.faces[index]];
        const btConvexHullComputer::Edge* edge = first;
        do {
            face.corners.push_back(static_cast<std::uint32_t>(edge->getTargetVertex()));
        } while ((edge = edge->getNextEdgeOfFace()) != first);
        for (std::size_t corner = 2; corner < face.corners.size(); ++corner) {
            const dmat3 cone(hull.vertices[face.corners[0]] - apex, hull.vertices[face.corners[corner - 1]] - apex,
                             hull.vertices[face.corners[corner]] - apex);
            const double volume = glm::determinant(cone) / 6;
            const dvec3 sum = cone[0] + cone[1] + cone[2];
            face.normal += glm::cross(cone[1] - cone[0], cone[2] - cone[0]);
            hull.volume += volume;
            moment += sum * (volume / 4);
            hull.covariance += (cone * glm::transpose(cone) + glm::outerProduct(sum, sum)) * (volume / 20);
        }
        if (glm::length(face.normal) == 0) continue;
        face.normal = glm::normalize(face.normal);
        hull.faces.push_back(std::move(face));
    }
    if (!(hull.volume > 0)) return {};
    const dvec3 offset = moment / hull.volume;
    hull.centroid = apex + offset;
    hull.covariance = hull.covariance / hull.volume - glm::outerProduct(offset, offset);
    for (dvec3& vertex : hull.vertices) vertex -= hull.centroid;
    hull.inner_radius = infinity;
    for (const Hull::Face& face : hull.faces)
        hull.inner_radius = std::min(hull.inner_radius, glm::dot(face.normal, hull.vertices[face.corners[0]]));
    return hull;
}

} // namespace

Hull make_hull(std::span<const dvec3> points) {
    Bounds bounds;
    for (const dvec3& point : points) bounds.add(point);
    const double least = std::max(glm::length(bounds.size()), least_hull_size) * least_thickness_share;
    const std::vector<dvec3> furthest = furthest_points(points, glm::max(bounds.size(), least));
    if (Hull hull = wrap(furthest); hull.inner_radius >= least / 2) return hull;
    std::vector<dvec3> thickened;
    for (const dvec3& point : furthest)
        for (int axis = 0; axis < 3; ++axis)
            for (const double side : {-least, least}) thickened.push_back(point + dmat3(side)[axis]);
    return wrap(thickened);
}

} // namespace fold::collision
