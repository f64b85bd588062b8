#pragma once

#include <glm/glm.hpp>
#include <glm/gtc/quaternion.hpp>

#include <limits>

/// Units are metres and seconds. Axes are right-handed with +Y up. Colours are linear.
/// A matrix is named for both its ends: `space_from_object * point_in_object`.
namespace fold {

using glm::dmat3, glm::dmat4, glm::dquat, glm::dvec2, glm::dvec3, glm::dvec4;
using glm::ivec2, glm::mat3, glm::mat4, glm::quat, glm::uvec2, glm::uvec4, glm::vec2, glm::vec3, glm::vec4;

inline constexpr double infinity = std::numeric_limits<double>::infinity();

/// Translate · rotate · scale.
struct Transform {
    dvec3 position{0};
    dquat rotation{1, 0, 0, 0};
    dvec3 scale{1};

    bool operator==(const Transform&) const = default;
};

/// A box along the axes. It starts empty.
struct Bounds {
    dvec3 low{infinity};
    dvec3 high{-infinity};

    bool empty() const { return low.x > high.x; }
    dvec3 centre() const { return (low + high) / 2.0; }
    dvec3 size() const { return high - low; }
    void add(const dvec3& point) { add(Bounds{point, point}); }
    void add(const Bounds& other) {
        low = glm::min(low, other.low);
        high = glm::max(high, other.high);
    }
};

inline dvec3 transform_point(const dmat4& to_from_from, const dvec3& point) {
    return dvec3(to_from_from * dvec4(point, 1));
}

inline dvec3 transform_vector(const dmat4& to_from_from, const dvec3& vector) {
    return dvec3(to_from_from * dvec4(vector, 0));
}

/// The smallest box that holds the mapped box.
Bounds transform_bounds(const dmat4& to_from_from, const Bounds& bounds);

dmat4 to_matrix(const Transform& transform);

/// The nearest transform to an affine matrix: shear is lost, and a reflection becomes a negative X scale.
Transform to_transform(const dmat4& matrix);

/// The inverse of an affine matrix.
dmat4 inverse_affine(const dmat4& matrix);

/// The position and a pure rotation: Z normalised, Y made square to it, and X = Y × Z.
/// Portals, cameras and lights are posed this way.
dmat4 rigid_pose(const dmat4& matrix);

/// Degrees about X, Y and Z, composed as Ry·Rx·Rz.
dquat rotation_from_degrees(const dvec3& degrees);
/// Its inverse, with X between −90 and 90.
dvec3 degrees_from_rotation(const dquat& rotation);

/// The rotation that turns −Z to `direction`, with +Y as near to `up` as it can be.
dquat look_rotation(const dvec3& direction, const dvec3& up = {0, 1, 0});

} // namespace fold
