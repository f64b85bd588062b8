#pragma once

#include <foldspace/assets/mesh.hpp>

#include <optional>

namespace fold {

struct MeshHit {
    double along = 0; ///< In lengths of the ray's direction.
    dvec3 normal{0};  ///< Of the triangle's front, in the mesh's axes. Not a unit vector.
};

/// Which sides of a triangle stop a ray.
enum class Sides { front, back, both };

/// The first triangle on `origin + t * direction`, for t from 0 to `reach`. It tests every cluster's sphere, so it
/// suits a few rays that are cast once.
std::optional<MeshHit> first_triangle(const Mesh& mesh, const dvec3& origin, const dvec3& direction, double reach,
                                      Sides sides);

/// Whether that stretch of a ray comes within `radius` of a point.
inline bool passes_within(const dvec3& origin, const dvec3& direction, double reach, const dvec3& point,
                          double radius) {
    const double along = glm::clamp(glm::dot(point - origin, direction) / glm::dot(direction, direction), 0.0, reach);
    const dvec3 gap = origin + direction * along - point;
    return glm::dot(gap, gap) <= radius * radius;
}

} // namespace fold
