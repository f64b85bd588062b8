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

using Corners = std::array<vec3, 3>;

Corners corners_at(const Mesh& mesh, std::size_t first_index) {
    const auto corner = [&](std::size_t i) { return mesh.vertices[mesh.indices[first_index + i]].position; };
    return {corner(0), corner(1), corner(2)};
}

double area_of(const Mesh& mesh, std::size_t first_index, std::size_t end_index) {
    double sum = 0;
    for (std::size_t index = first_index; index < end_index; index += 3) {
        const Corners c = corners_at(mesh, index);
        sum += glm::length(glm::cross(dvec3(c[1] - c[0]), dvec3(c[2] - c[0])));
    }
    return sum / 2;
}

double distance_to(const Corners& c, const vec3& point) {
    const dvec3 normal = glm::cross(dvec3(c[1] - c[0]), dvec3(c[2] - c[0]));
    double to_rim = infinity;
    bool above = true;
    for (std::size_t i = 0; i < 3; ++i) {
        const dvec3 edge = c[(i + 1) % 3] - c[i];
        const dvec3 offset = point - c[i];
        above = above && glm::dot(glm::cross(edge, offset), normal) > 0;
        const double along = std::clamp(glm::dot(offset, edge) / (glm::dot(edge, edge) + 1e-300), 0.0, 1.0);
        to_rim = std::min(to_rim, glm::distance(offset, edge * along));
    }
    return above ? std::abs(glm::dot(dvec3(point - c[0]), normal)) / glm::length(normal) : to_rim;
}

/// The simplifier measures its error across surfaces, so leaves, wires and other thin parts shrink away at no cost.
/// Where the last level has lost area, this raises its error to how far it is from a sample of the full mesh.
void charge_for_lost_parts(Mesh& mesh, double full_area) {
    Lod& lod = mesh.lods.back();
    const auto clusters = std::span(mesh.clusters).subspan(lod.first_cluster);
    if (area_of(mesh, clusters[0].first_index, mesh.indices.size()) > 0.98 * full_area) return;
    constexpr std::size_t samples = 48;
    for (std::size_t sample = 0; sample < samples; ++sample) {
        const vec3 point = mesh.vertices[mesh.indices[sample * mesh.triangles().size() / samples]].position;
        double nearest = infinity;
        for (const Cluster& cluster : clusters) {
            if (glm::distance(point, cluster.centre) - cluster.radius > nearest) continue;
            for (std::size_t i = 0; i < cluster.triangle_count && nearest > lod.error; ++i)
                nearest = std::min(nearest, distance_to(corners_at(mesh, cluster.first_index + 3 * i), point));
        }
        lod.error = std::max(lod.error, static_cast<float>(nearest));
    }
}

/// The positions that a mesh is simplified by. A straight limb could lose its elbow at no cost, and then not bend. So
/// each joint pushes its vertices a different way, and every morph target is applied: what will move apart stands
/// apart.
std::vector<vec3> spread_positions(const Mesh& mesh) {
    constexpr double push_share = 0.05;
    const double push = push_share * glm::length(mesh.bounds.size());
    const auto way_of = [](std::uint16_t joint) {
        // Steps that are far from any ratio, so that neighbouring joints go different ways.
        return glm::fract(dvec3(0.8192, 0.6710, 0.5497) * static_cast<double>(joint)) * 2.0 - 1.0;
    };
    std::vector<vec3> positions;
    positions.reserve(mesh.vertices.size());
    for (const Vertex& vertex : mesh.vertices) positions.push_back(vertex.position);
    for (std::size_t index = 0; index < mesh.influences.size(); ++index) {
        const Influence& influence = mesh.influences[index];
        for (int each = 0; each < 4; ++each)
            positions[index] += vec3(way_of(influence.joints.at(each)) * push) * influence.weights[each];
    }
    for (const MorphTarget& target : mesh.targets)
        for (std::size_t index = 0; index < target.positions.size(); ++index)
            positions[index] += target.positions[index];
    return positions;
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
    const std::vector<vec3> spread = spread_positions(mesh);
    const float* positions = &spread[0].x;
    const float extent = meshopt_simplifyScale(positions, mesh.vertices.size(), sizeof(vec3));
    std::vector<std::uint32_t> finer(mesh.triangles().begin(), mesh.triangles().end());
    std::vector<std::uint32_t> coarser;
    const double full_area = area_of(mesh, 0, finer.size());
    const auto keep = [&](std::size_t count, float error) {
        if (count == 0 || count > finer.size() * 3 / 4) return false;
        finer.assign(coarser.begin(), coarser.begin() + static_cast<std::ptrdiff_t>(count));
        // Each level is made from the last, so their errors add up. Even a flat region loses its normals and colours.
        add_lod(mesh, finer, mesh.lods.back().error + std::max(error, 1e-3F) * extent);
        charge_for_lost_parts(mesh, full_area);
        return true;
    };

    coarser.resize(finer.size());
    while (finer.size() > fewest_indices_to_simplify) {
        float error = 0;
        const std::size_t count =
            meshopt_simplify(coarser.data(), finer.data(), finer.size(), positions, mesh.vertices.size(), sizeof(vec3),
                             finer.size() / 2, 0.1F, 0, &error);
        if (!keep(count, error)) break;
    }
    // Seams and hard edges stop the above. Snapping to a grid ignores them, and moves a vertex by about one cell.
    for (int cells = 128; cells >= 2 && finer.size() > fewest_indices_to_simplify; cells /= 2) {
        const float cell = 1.0F / static_cast<float>(cells);
        keep(meshopt_simplifySloppy(coarser.data(), finer.data(), finer.size(), positions, mesh.vertices.size(),
                                    sizeof(vec3), 0, cell, nullptr),
             cell);
    }
}

} // namespace fold
