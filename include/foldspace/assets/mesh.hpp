#pragma once

#include <foldspace/core/math.hpp>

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

/// Offsets from each vertex. Either list may be empty.
struct MorphTarget {
    std::vector<vec3> positions;
    std::vector<vec3> normals;
};

/// Triangles that are counter-clockwise from the front. Every index is in range and every number finite.
struct Mesh {
    std::vector<Vertex> vertices;
    std::vector<std::uint32_t> indices; ///< Every level of detail, the full mesh first.
    std::uint32_t triangle_count = 0;   ///< Of the full mesh.
    std::vector<Cluster> clusters;
    std::vector<Lod> lods; ///< Finest first. A mesh that deforms has one.
    Bounds bounds;
    std::vector<Influence> influences; ///< One for each vertex, or none.
    std::vector<MorphTarget> targets;

    std::span<const std::uint32_t> triangles() const { return {indices.data(), std::size_t{triangle_count} * 3}; }
};

enum class Shape { box, sphere, cylinder, plane };

/// A primitive of full extent 1 about the origin. A plane faces +Y and a cylinder stands along Y. It is built once.
std::shared_ptr<const Mesh> primitive_mesh(Shape shape);

} // namespace fold
