#pragma once

#include <foldspace/core/math.hpp>
#include <foldspace/core/result.hpp>

#include <array>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

namespace fold {

struct Vertex {
    vec3 position{0};
    vec3 normal{0, 0, 1};
    vec4 tangent{1, 0, 0, 1}; ///< The bitangent is `cross(normal, tangent.xyz) * tangent.w`.
    vec2 uv0{0};
    vec2 uv1{0};
    vec4 color{1};
};

inline constexpr std::uint32_t cluster_triangles = 64;

/// Up to `cluster_triangles` neighbouring triangles, which are culled together.
struct Cluster {
    vec3 centre{0};
    float radius = 0;
    std::uint32_t first_index = 0;
    std::uint32_t triangle_count = 0;
};

/// One level of detail.
struct Lod {
    std::uint32_t first_cluster = 0;
    std::uint32_t cluster_count = 0;
    float error = 0; ///< How far it strays from the full mesh, in the mesh's units.
};

/// A vertex's four heaviest joints, as indices into its skin.
struct Influence {
    std::array<std::uint16_t, 4> joints{};
    vec4 weights{0};
};

/// Offsets from each vertex. Any list may be empty.
struct MorphTarget {
    std::vector<vec3> positions;
    std::vector<vec3> normals;
    std::vector<vec3> tangents;
    std::vector<vec2> uv0;
    std::vector<vec2> uv1;
    std::vector<vec4> colors;
};

/// Triangles that are counter-clockwise from the front. Every index is in range and every number finite.
struct Mesh {
    std::vector<Vertex> vertices;
    std::vector<std::uint32_t> indices; ///< Every level of detail, the full mesh first.
    std::uint32_t triangle_count = 0;   ///< Of the full mesh.
    std::vector<Cluster> clusters;
    std::vector<Lod> lods; ///< Finest first.
    Bounds bounds;
    std::vector<Influence> influences; ///< One for each vertex, or none.
    std::vector<MorphTarget> targets;

    std::span<const std::uint32_t> triangles() const { return {indices.data(), std::size_t{triangle_count} * 3}; }
};

enum class Shape { box, sphere, cylinder, plane };

/// A primitive of full extent 1 about the origin. A plane faces +Y and a cylinder stands along Y. It is built once.
/// UVs run from 0 to 1 across each face, with (0, 0) at its top left.
std::shared_ptr<const Mesh> primitive_mesh(Shape shape);

/// What `make_mesh` works out. It takes the rest from the vertices.
enum class Derive { nothing, tangents, flat_normals_and_tangents, smooth_normals_and_tangents };

/// A mesh with its bounds, levels of detail and clusters, from three indices a triangle. Equal vertices are merged and
/// the order is not kept. Fails with "bad-mesh" on an index out of range or a number that is not finite.
Result<std::shared_ptr<const Mesh>> make_mesh(std::vector<Vertex> vertices, std::vector<std::uint32_t> indices,
                                              Derive derive = Derive::flat_normals_and_tangents);

} // namespace fold
