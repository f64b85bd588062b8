#include <foldspace/core/math.hpp>

#include <cmath>

namespace fold {
namespace {

/// Some unit vector square to a unit vector.
dvec3 perpendicular(const dvec3& axis) {
    return glm::normalize(glm::cross(axis, std::abs(axis.x) < 0.9 ? dvec3(1, 0, 0) : dvec3(0, 1, 0)));
}

dmat3 axes_from(const dvec3& toward_z, const dvec3& toward_y) {
    const double length = glm::length(toward_z);
    const dvec3 z = length > 0 ? toward_z / length : dvec3(0, 0, 1);
    const dvec3 square = toward_y - z * glm::dot(toward_y, z);
    const bool usable = glm::length(square) > 1e-12 * glm::length(toward_y);
    const dvec3 y = usable ? glm::normalize(square) : perpendicular(z);
    return {glm::cross(y, z), y, z};
}

} // namespace

Bounds transform_bounds(const dmat4& to_from_from, const Bounds& bounds) {
    if (bounds.empty()) return {};
    const dvec3 centre = transform_point(to_from_from, bounds.centre());
    dvec3 half{0};
    for (int axis = 0; axis < 3; ++axis) half += glm::abs(dvec3(to_from_from[axis])) * (bounds.size()[axis] / 2);
    return {centre - half, centre + half};
}

dmat4 to_matrix(const Transform& transform) {
    const dmat3 axes = glm::mat3_cast(transform.rotation);
    return {dvec4(axes[0] * transform.scale.x, 0), dvec4(axes[1] * transform.scale.y, 0),
            dvec4(axes[2] * transform.scale.z, 0), dvec4(transform.position, 1)};
}

Transform to_transform(const dmat4& matrix) {
    const dmat3 linear(matrix);
    const double sign = glm::determinant(linear) < 0 ? -1 : 1;
    return {.position = dvec3(matrix[3]),
            .rotation = glm::normalize(glm::quat_cast(axes_from(linear[2], linear[1]))),
            .scale = {sign * glm::length(linear[0]), glm::length(linear[1]), glm::length(linear[2])}};
}

dmat4 inverse_affine(const dmat4& matrix) {
    const dmat3 linear = glm::inverse(dmat3(matrix));
    dmat4 inverse(linear);
    inverse[3] = dvec4(-(linear * dvec3(matrix[3])), 1);
    return inverse;
}

dmat4 rigid_pose(const dmat4& matrix) {
    dmat4 pose(axes_from(dvec3(matrix[2]), dvec3(matrix[1])));
    pose[3] = matrix[3];
    return pose;
}

dquat rotation_from_degrees(const dvec3& degrees) {
    const dvec3 radians = glm::radians(degrees);
    return glm::angleAxis(radians.y, dvec3(0, 1, 0)) * glm::angleAxis(radians.x, dvec3(1, 0, 0)) *
           glm::angleAxis(radians.z, dvec3(0, 0, 1));
}

dvec3 degrees_from_rotation(const dquat& rotation) {
    const dmat3 axes = glm::mat3_cast(rotation);
    const double level = std::hypot(axes[2].x, axes[2].z);
    const double x = std::atan2(-axes[2].y, level);
    // Looking straight up or down, Y and Z turn about the same axis: give it all to Y.
    if (level < 1e-9) return glm::degrees(dvec3(x, std::atan2(-axes[0].z, axes[0].x), 0));
    return glm::degrees(dvec3(x, std::atan2(axes[2].x, axes[2].z), std::atan2(axes[0].y, axes[1].y)));
}

dquat look_rotation(const dvec3& direction, const dvec3& up) {
    return glm::quat_cast(axes_from(-direction, up));
}

} // namespace fold
