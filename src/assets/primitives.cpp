#include "assets/mesh_finishing.hpp"

#include <cmath>
#include <numbers>

namespace fold {
namespace {

using Indices = std::vector<std::uint32_t>;

constexpr std::uint32_t segments = 64; // Round the Y axis.
constexpr std::uint32_t rings = segments / 2;
constexpr double pi = std::numbers::pi;

/// The corners go counter-clockwise from the top left.
void add_quad(Indices& indices, std::uint32_t a, std::uint32_t b, std::uint32_t c, std::uint32_t d) {
    indices.insert(indices.end(), {a, b, c, a, c, d});
}

void add_face(Mesh& mesh, Indices& indices, const vec3& centre, const vec3& normal, const vec3& right) {
    const auto first = static_cast<std::uint32_t>(mesh.vertices.size());
    for (const vec2 uv : {vec2(0, 0), vec2(0, 1), vec2(1, 1), vec2(1, 0)}) {
        const vec3 position = centre + right * (uv.x - 0.5F) + glm::cross(normal, right) * (0.5F - uv.y);
        mesh.vertices.push_back({position, normal, vec4(right, 1), uv, uv});
    }
    add_quad(indices, first, first + 1, first + 2, first + 3);
}

Mesh plane() {
    Mesh mesh;
    Indices indices;
    add_face(mesh, indices, vec3(0), {0, 1, 0}, {1, 0, 0});
    add_lod(mesh, indices, 0);
    return mesh;
}

Mesh box() {
    Mesh mesh;
    Indices indices;
    for (const vec3 normal : {vec3(0, 0, 1), vec3(1, 0, 0), vec3(0, 0, -1), vec3(-1, 0, 0)})
        add_face(mesh, indices, normal / 2.0F, normal, glm::cross(vec3(0, 1, 0), normal));
    for (const vec3 normal : {vec3(0, 1, 0), vec3(0, -1, 0)}) add_face(mesh, indices, normal / 2.0F, normal, {1, 0, 0});
    add_lod(mesh, indices, 0);
    return mesh;
}

/// The level direction of a column. The seam is at −Z, and its two sides agree to the bit.
vec3 outward(std::uint32_t column) {
    const double angle = 2 * pi * (column % segments) / segments;
    return {-std::sin(angle), 0, -std::cos(angle)};
}

/// A ring of vertices whose U runs round the Y axis.
void add_ring(Mesh& mesh, float radius, float height, vec2 normal, float v) {
    for (std::uint32_t column = 0; column <= segments; ++column) {
        const vec3 out = outward(column);
        const vec2 uv(static_cast<float>(column) / segments, v);
        mesh.vertices.push_back({out * radius + vec3(0, height, 0), out * normal.x + vec3(0, normal.y, 0),
                                 vec4(glm::cross(vec3(0, 1, 0), out), 1), uv, uv});
    }
}

/// How far a chord that spans `step` segments lies inside the circle.
float sag(std::uint32_t step) {
    return step == 1 ? 0.0F : static_cast<float>(1 - std::cos(pi * step / segments)) / 2;
}

// The round shapes' coarser levels take every second, fourth… vertex, which keeps them regular.

Mesh sphere() {
    Mesh mesh;
    for (std::uint32_t ring = 0; ring <= rings; ++ring) {
        const vec2 normal(ring == rings ? 0 : std::sin(pi * ring / rings), std::cos(pi * ring / rings));
        add_ring(mesh, normal.x / 2, normal.y / 2, normal, static_cast<float>(ring) / rings);
    }
    for (std::uint32_t step = 1; step <= segments / 4; step *= 2) {
        Indices indices;
        for (std::uint32_t ring = 0; ring < rings; ring += step) {
            for (std::uint32_t column = 0; column < segments; column += step) {
                const std::uint32_t upper = ring * (segments + 1) + column;
                const std::uint32_t lower = upper + step * (segments + 1);
                if (ring == 0)
                    indices.insert(indices.end(), {upper + step / 2, lower, lower + step});
                else if (ring + step == rings)
                    indices.insert(indices.end(), {upper, lower + step / 2, upper + step});
                else
                    add_quad(indices, upper, lower, lower + step, upper + step);
            }
        }
        add_lod(mesh, indices, 2 * sag(step));
    }
    return mesh;
}

Mesh cylinder() {
    Mesh mesh;
    add_ring(mesh, 0.5F, 0.5F, {1, 0}, 0);
    add_ring(mesh, 0.5F, -0.5F, {1, 0}, 1);
    const auto top = static_cast<std::uint32_t>(mesh.vertices.size());
    const std::uint32_t bottom = top + segments;
    for (const float side : {1.0F, -1.0F}) {
        for (std::uint32_t column = 0; column < segments; ++column) {
            const vec3 rim = outward(column) / 2.0F;
            const vec2 uv(0.5F + rim.x, 0.5F + rim.z * side);
            mesh.vertices.push_back({rim + vec3(0, side / 2, 0), {0, side, 0}, {1, 0, 0, 1}, uv, uv});
        }
    }
    for (std::uint32_t step = 1; step <= segments / 4; step *= 2) {
        Indices indices;
        for (std::uint32_t column = 0; column < segments; column += step)
            add_quad(indices, column, column + segments + 1, column + segments + 1 + step, column + step);
        // Ears of doubling width fill the caps with no long slivers.
        for (std::uint32_t ear = step; ear < segments / 2; ear *= 2) {
            for (std::uint32_t a = 0; a < segments; a += 2 * ear) {
                const std::uint32_t b = a + ear;
                const std::uint32_t c = (b + ear) % segments;
                indices.insert(indices.end(), {top + a, top + b, top + c, bottom + a, bottom + c, bottom + b});
            }
        }
        add_lod(mesh, indices, sag(step));
    }
    return mesh;
}

} // namespace

std::shared_ptr<const Mesh> primitive_mesh(Shape shape) {
    static const std::array meshes{std::make_shared<const Mesh>(box()), std::make_shared<const Mesh>(sphere()),
                                   std::make_shared<const Mesh>(cylinder()), std::make_shared<const Mesh>(plane())};
    return meshes.at(static_cast<std::size_t>(shape));
}

} // namespace fold
