#include "assets/mesh_finishing.hpp"

#include "assets/numbers.hpp"

#include <fmt/core.h>
#include <meshoptimizer.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

// Error "bad-mesh": A mesh has an index out of range, a partial triangle, or a number that is not finite.

namespace fold {
namespace {

template <class Vector>
bool usable(const Vector& vector) {
    return glm::all(glm::lessThanEqual(glm::abs(vector), Vector(largest_asset_number)));
}

Result<> check(const Mesh& mesh) {
    if (mesh.indices.empty() || mesh.indices.size() % 3 != 0)
        return fail("bad-mesh", fmt::format("{} indices do not make whole triangles", mesh.indices.size()));
    const std::uint32_t highest = *std::max_element(mesh.indices.begin(), mesh.indices.end());
    if (highest >= mesh.vertices.size())
        return fail("bad-mesh",
                    fmt::format("an index is {}, and there are {} vertices", highest, mesh.vertices.size()));
    for (std::size_t index = 0; index < mesh.vertices.size(); ++index) {
        const Vertex& v = mesh.vertices[index];
        if (!(usable(v.position) && usable(v.normal) && usable(v.tangent) && usable(v.uv0) && usable(v.uv1) &&
              usable(v.color)))
            return fail("bad-mesh", fmt::format("vertex {} has a number that is not finite, or above 1e18", index));
    }
    return {};
}

vec3 unit_or(const dvec3& vector, const vec3& otherwise) {
    const double length = glm::length(vector);
    return length > 1e-30 ? vec3(vector / length) : otherwise;
}

/// Makes the vertices those that `sources` names, with all that belongs to each.
void gather(Mesh& mesh, std::span<const std::uint32_t> sources) {
    const auto pick = [&]<class T>(std::vector<T>& values) {
        if (values.empty()) return;
        std::vector<T> picked;
        picked.reserve(sources.size());
        for (const std::uint32_t source : sources) picked.push_back(values[source]);
        values = std::move(picked);
    };
    pick(mesh.vertices);
    pick(mesh.influences);
    for (MorphTarget& target : mesh.targets) {
        pick(target.positions);
        pick(target.normals);
        pick(target.tangents);
        pick(target.uv0);
        pick(target.uv1);
        pick(target.colors);
    }
}

/// Merges equal vertices and drops unused ones.
void weld(Mesh& mesh) {
    const std::size_t count = mesh.vertices.size();
    std::vector<std::uint32_t> remap(count);
    std::size_t kept = 0;
    if (mesh.targets.empty()) {
        const std::array<meshopt_Stream, 2> streams{{{mesh.vertices.data(), sizeof(Vertex), sizeof(Vertex)},
                                                     {mesh.influences.data(), sizeof(Influence), sizeof(Influence)}}};
        kept = meshopt_generateVertexRemapMulti(remap.data(), mesh.indices.data(), mesh.indices.size(), count,
                                                streams.data(), mesh.influences.empty() ? 1 : 2);
    } else {
        kept = meshopt_optimizeVertexFetchRemap(remap.data(), mesh.indices.data(), mesh.indices.size(), count);
    }
    std::vector<std::uint32_t> sources(kept);
    for (std::uint32_t& index : mesh.indices) {
        sources[remap[index]] = index;
        index = remap[index];
    }
    gather(mesh, sources);
}

/// Its length is twice the triangle's area.
dvec3 area_normal(const Mesh& mesh, std::size_t first_index) {
    const auto corner = [&](std::size_t i) { return dvec3(mesh.vertices[mesh.indices[first_index + i]].position); };
    return glm::cross(corner(1) - corner(0), corner(2) - corner(0));
}

void derive_flat_normals(Mesh& mesh) {
    gather(mesh, mesh.indices);
    std::iota(mesh.indices.begin(), mesh.indices.end(), 0);
    for (std::size_t index = 0; index < mesh.indices.size(); ++index)
        mesh.vertices[index].normal = unit_or(area_normal(mesh, index - index % 3), {0, 0, 1});
}

void derive_smooth_normals(Mesh& mesh) {
    std::vector<std::uint32_t> by_position(mesh.indices.size());
    meshopt_generateShadowIndexBuffer(by_position.data(), mesh.indices.data(), mesh.indices.size(),
                                      mesh.vertices.data(), mesh.vertices.size(), sizeof(vec3), sizeof(Vertex));
    std::vector<dvec3> sums(mesh.vertices.size(), dvec3(0));
    for (std::size_t index = 0; index < mesh.indices.size(); ++index)
        sums[by_position[index]] += area_normal(mesh, index - index % 3);
    for (std::size_t index = 0; index < mesh.indices.size(); ++index)
        mesh.vertices[mesh.indices[index]].normal = unit_or(sums[by_position[index]], {0, 0, 1});
}

/// The tangent follows +U and the bitangent −V, which is up in the image. A vertex on a mirrored seam becomes two.
void derive_tangents(Mesh& mesh, int uv_set) {
    const std::size_t count = mesh.vertices.size();
    std::vector<vec3> sums(2 * count, vec3(0)); // Each vertex's plain side, then its mirrored one.
    for (std::size_t first = 0; first < mesh.indices.size(); first += 3) {
        std::array<dvec3, 3> p;
        std::array<dvec2, 3> uv;
        for (std::size_t i = 0; i < 3; ++i) {
            const Vertex& vertex = mesh.vertices[mesh.indices[first + i]];
            p[i] = vertex.position;
            uv[i] = uv_set == 0 ? vertex.uv0 : vertex.uv1;
        }
        const dvec2 a = uv[1] - uv[0];
        const dvec2 b = uv[2] - uv[0];
        const double area = a.x * b.y - b.x * a.y;
        const vec3 tangent = unit_or(((p[1] - p[0]) * b.y - (p[2] - p[0]) * a.y) * glm::sign(area), vec3(0));
        for (std::size_t i = 0; i < 3; ++i) {
            const float cosine =
                glm::dot(unit_or(p[(i + 1) % 3] - p[i], vec3(0)), unit_or(p[(i + 2) % 3] - p[i], vec3(0)));
            std::uint32_t& index = mesh.indices[first + i];
            index = 2 * index + (area > 0 ? 1 : 0);
            sums[index] += tangent * std::acos(std::clamp(cosine, -1.0F, 1.0F));
        }
    }
    std::vector<std::uint32_t> remap(2 * count);
    std::vector<std::uint32_t> sources(
        meshopt_optimizeVertexFetchRemap(remap.data(), mesh.indices.data(), mesh.indices.size(), 2 * count));
    for (const std::uint32_t side : mesh.indices) sources[remap[side]] = side / 2;
    gather(mesh, sources);
    for (std::uint32_t& side : mesh.indices) {
        mesh.vertices[remap[side]].tangent = vec4(sums[side], side % 2 == 0 ? 1 : -1);
        side = remap[side];
    }
}

/// Gives every vertex a unit normal and a unit tangent square to it, whatever it came with.
void square_up(Mesh& mesh) {
    for (std::size_t index = 0; index < mesh.indices.size(); ++index) {
        vec3& normal = mesh.vertices[mesh.indices[index]].normal;
        if (normal == vec3(0)) normal = unit_or(area_normal(mesh, index - index % 3), vec3(0));
    }
    for (Vertex& vertex : mesh.vertices) {
        const vec3 normal = unit_or(vertex.normal, {0, 0, 1});
        const vec3 along = unit_or(vec3(vertex.tangent), vec3(0));
        vec3 tangent = along - normal * glm::dot(along, normal);
        if (glm::length(tangent) < 1e-3F)
            tangent = glm::cross(std::abs(normal.y) < 0.9F ? vec3(0, 1, 0) : vec3(0, 0, -1), normal);
        vertex.normal = normal;
        vertex.tangent = vec4(glm::normalize(tangent), vertex.tangent.w < 0 ? -1 : 1);
    }
}

} // namespace

Result<Mesh> finish_mesh(Mesh mesh, Derive derive, int tangent_uv_set) {
    if (auto checked = check(mesh); !checked) return fail(checked.error());
    if (derive == Derive::flat_normals_and_tangents) derive_flat_normals(mesh);
    if (derive == Derive::smooth_normals_and_tangents) derive_smooth_normals(mesh);
    weld(mesh);
    if (derive != Derive::nothing) derive_tangents(mesh, tangent_uv_set);
    square_up(mesh);
    add_lod(mesh, std::exchange(mesh.indices, {}), 0);
    add_simplified_lods(mesh);
    return mesh;
}

Result<std::shared_ptr<const Mesh>> make_mesh(std::vector<Vertex> vertices, std::vector<std::uint32_t> indices,
                                              Derive derive) {
    Result<Mesh> mesh = finish_mesh({.vertices = std::move(vertices), .indices = std::move(indices)}, derive);
    if (!mesh) return fail("bad-mesh", fmt::format("The mesh cannot be made: {}.", mesh.error().message));
    return std::make_shared<const Mesh>(std::move(*mesh));
}

} // namespace fold
