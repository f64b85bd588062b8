#include "assets/mesh_finishing.hpp"

#include <meshoptimizer.h>

#include <algorithm>
#include <cmath>

namespace fold {
namespace {

constexpr std::size_t fewest_indices_to_simplify = 3 * 16;

/// Bounds the triangles from `first_index` to the end.
void close_cluster(Mesh& mesh, std::size_t first_index) {
    const auto indices = std::span(mesh.indices).subspan(first_index);
    Bounds bounds;
    for (const std::uint32_t index : indices) bounds.add(dvec3(mesh.vertices[index].position));
    const vec3 centre(bounds.centre());
    double radius = 0;
    for (const std::uint32_t index : indices)
        radius = std::max(radius, glm::distance(dvec3(mesh.vertices[index].position), dvec3(centre)));
    mesh.clusters.push_back({.centre = centre,
                             .radius = static_cast<float>(radius * (1 + 1e-6)),
                             .first_index = static_cast<std::uint32_t>(first_index),
                             .triangle_count = static_cast<std::uint32_t>(indices.size() / 3)});
}

void add_clusters(Mesh& mesh, std::span<const std::uint32_t> indices) {
    constexpr std::size_t most_vertices = 3 * cluster_triangles; // So that flat-shaded clusters fill up too.
    std::vector<meshopt_Meshlet> meshlets(meshopt_buildMeshletsBound(indices.size(), most_vertices, cluster_triangles));
    std::vector<std::uint32_t> vertices(meshlets.size() * most_vertices);
    std::vector<std::uint8_t> corners(meshlets.size() * 3 * cluster_triangles);
    meshlets.resize(meshopt_buildMeshlets(meshlets.data(), vertices.data(), corners.data(), indices.data(),
                                          indices.size(), &mesh.vertices[0].position.x, mesh.vertices.size(),
                                          sizeof(Vertex), most_vertices, cluster_triangles, 0));
    std::vector<std::uint32_t> local;
    for (const meshopt_Meshlet& meshlet : meshlets) {
        const auto first = corners.begin() + meshlet.triangle_offset;
        local.assign(first, first + std::ptrdiff_t{3} * meshlet.triangle_count);
        meshopt_optimizeVertexCache(local.data(), local.data(), local.size(), meshlet.vertex_count);
        const std::size_t first_index = mesh.indices.size();
        for (const std::uint32_t corner : local) mesh.indices.push_back(vertices[meshlet.vertex_offset + corner]);
        close_cluster(mesh, first_index);
    }
}

} // namespace

void add_lod(Mesh& mesh, std::span<const std::uint32_t> indices, float error) {
    if (mesh.lods.empty()) {
        mesh.triangle_count = static_cast<std::uint32_t>(indices.size() / 3);
        for (const std::uint32_t index : indices) mesh.bounds.add(dvec3(mesh.vertices[index].position));
    }
    const auto first_cluster = static_cast<std::uint32_t>(mesh.clusters.size());
    if (indices.size() > std::size_t{3} * cluster_triangles) {
        add_clusters(mesh, indices);
    } else {
        mesh.indices.insert(mesh.indices.end(), indices.begin(), indices.end());
        close_cluster(mesh, mesh.indices.size() - indices.size());
    }
    mesh.lods.push_back({first_cluster, static_cast<std::uint32_t>(mesh.clusters.size()) - first_cluster, error});
}

void add_simplified_lods(Mesh& mesh) {
    const float* positions = &mesh.vertices[0].position.x;
    const float extent = meshopt_simplifyScale(positions, mesh.vertices.size(), sizeof(Vertex));
    std::vector<std::uint32_t> finer(mesh.triangles().begin(), mesh.triangles().end());
    std::vector<std::uint32_t> coarser;
    const auto keep = [&](std::size_t count, float error) {
        if (count == 0 || count > finer.size() * 3 / 4) return false;
        finer.assign(coarser.begin(), coarser.begin() + static_cast<std::ptrdiff_t>(count));
        // Each level is made from the last, so their errors add up. Even a flat region loses its normals and colours.
        add_lod(mesh, finer, mesh.lods.back().error + std::max(error, 1e-3F) * extent);
        return true;
    };

    coarser.resize(finer.size());
    while (finer.size() > fewest_indices_to_simplify) {
        float error = 0;
        const std::size_t count =
            meshopt_simplify(coarser.data(), finer.data(), finer.size(), positions, mesh.vertices.size(),
                             sizeof(Vertex), finer.size() / 2, 0.1F, 0, &error);
        if (!keep(count, error)) break;
    }
    // Seams and hard edges stop the above. Snapping to a grid ignores them, and moves a vertex by about one cell.
    for (int cells = 128; cells >= 2 && finer.size() > fewest_indices_to_simplify; cells /= 2) {
        const float cell = 1.0F / static_cast<float>(cells);
        keep(meshopt_simplifySloppy(coarser.data(), finer.data(), finer.size(), positions, mesh.vertices.size(),
                                    sizeof(Vertex), 0, cell, nullptr),
             cell);
    }
}

} // namespace fold
