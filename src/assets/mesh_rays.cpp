#include "assets/mesh_rays.hpp"

namespace fold {

std::optional<MeshHit> first_triangle(const Mesh& mesh, const dvec3& origin, const dvec3& direction, double reach,
                                      Sides sides) {
    if (mesh.lods.empty()) return std::nullopt;
    std::optional<MeshHit> first;
    const Lod& full = mesh.lods.front();
    for (const Cluster& cluster : std::span(mesh.clusters).subspan(full.first_cluster, full.cluster_count)) {
        if (!passes_within(origin, direction, reach, cluster.centre, cluster.radius)) continue;
        for (std::size_t triangle = 0; triangle < cluster.triangle_count; ++triangle) {
            const auto corner = [&](std::size_t which) {
                return dvec3(mesh.vertices[mesh.indices[cluster.first_index + 3 * triangle + which]].position) - origin;
            };
            const dvec3 a = corner(0);
            const dvec3 b = corner(1);
            const dvec3 c = corner(2);
            const dvec3 normal = glm::cross(b - a, c - a);
            const double slant = glm::dot(normal, direction);
            if (slant == 0 || sides == (slant < 0 ? Sides::back : Sides::front)) continue;
            const dvec3 weights = direction * dmat3(glm::cross(b, c), glm::cross(c, a), glm::cross(a, b)) / slant;
            const double along = glm::dot(normal, a) / slant;
            if (!glm::all(glm::greaterThanEqual(weights, dvec3(0))) || along < 0 || along > reach) continue;
            reach = along;
            first = MeshHit{along, normal};
        }
    }
    return first;
}

} // namespace fold
