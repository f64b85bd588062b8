#include <foldspace/editing/free_camera.hpp>

#include <algorithm>

namespace fold::editing {
namespace {

constexpr double steepest_pitch = 1.55;
constexpr double nearest_focus = 0.5;
constexpr double furthest_focus = 1e6;
constexpr double framing_margin = 1.1;

} // namespace

void FreeCamera::fly(const Topology& topology, const dvec3& step) {
    const Route route = topology.move(pose, transform_vector(pose.space_from_local, step));
    if (!route.entries.empty()) crossed = route.end_from_start * crossed.value_or(dmat4(1));
}

void FreeCamera::look(double yaw, double pitch) {
    const Transform now = to_transform(pose.space_from_local);
    const dvec3 ahead = now.rotation * dvec3(0, 0, -1);
    // Straight up or down, only the camera's own side says which way it is turned.
    const dvec3 side = now.rotation * dvec3(1, 0, 0);
    yaw += std::abs(ahead.y) > flush_cosine ? std::atan2(-side.z, side.x) : std::atan2(-ahead.x, -ahead.z);
    pitch = std::clamp(pitch + std::asin(std::clamp(ahead.y, -1.0, 1.0)), -steepest_pitch, steepest_pitch);
    pose.space_from_local =
        to_matrix({now.position, rotation_from_degrees(glm::degrees(dvec3(pitch, yaw, 0))), now.scale});
}

void FreeCamera::orbit(const Topology& topology, double yaw, double pitch) {
    const dvec3 centre = transform_point(pose.space_from_local, {0, 0, -focus});
    look(yaw, pitch);
    fly(topology, transform_point(inverse_affine(pose.space_from_local), centre) + dvec3(0, 0, focus));
}

void FreeCamera::dolly(const Topology& topology, double factor) {
    const double wanted = std::min(focus * factor, furthest_focus);
    fly(topology, {0, 0, wanted - focus});
    focus = std::max(wanted, nearest_focus);
}

void FreeCamera::frame(const Bounds& bounds, SpaceId space, double fov_degrees) {
    if (bounds.empty()) return;
    const double radius = std::max(glm::length(bounds.size()) / 2, nearest_focus);
    focus = framing_margin * radius / std::sin(glm::radians(fov_degrees) / 2);
    const dquat rotation = to_transform(pose.space_from_local).rotation;
    pose = {to_matrix({bounds.centre() + rotation * dvec3(0, 0, focus), rotation}), space};
    crossed.reset();
}

} // namespace fold::editing
