#include <foldspace/runtime/eyes.hpp>

#include <utility>

namespace fold {
namespace {

/// An eye that stays half-way through an opening goes there and back in every frame, to within rounding.
bool is_identity(const dmat4& matrix) {
    const dmat4 error = matrix - dmat4(1);
    return glm::length(error[0]) + glm::length(error[1]) + glm::length(error[2]) < 1e-9 && glm::length(error[3]) < 1e-6;
}

} // namespace

Route MovingEye::move(const Topology& topology, const dvec3& step, Traveller traveller) {
    Pose pose = eye_.pose;
    Route route = topology.move(pose, step, traveller);
    follow(pose, route.end_from_start);
    return route;
}

void MovingEye::look(const dquat& rotation) {
    dmat4& matrix = eye_.pose.space_from_local;
    matrix = to_matrix({dvec3(matrix[3]), glm::normalize(rotation), dvec3(glm::length(matrix[0]))});
}

void MovingEye::follow(const Pose& pose, const dmat4& end_from_start) {
    if (pose.space != eye_.pose.space || !is_identity(end_from_start))
        eye_.crossed = end_from_start * eye_.crossed.value_or(dmat4(1));
    eye_.pose = pose;
}

void MovingEye::jump(const Pose& pose) {
    eye_ = {.pose = pose, .camera = eye_.camera, .cut = true};
}

Eye MovingEye::take() {
    return std::exchange(eye_, {.pose = eye_.pose, .camera = eye_.camera});
}

void CameraFollower::glide(const Scene& scene, ObjectId camera, Pose pose) {
    const bool restarts = camera != camera_ || scene.time() < glide_time_;
    if (restarts) {
        glide_time_ = 0;
        glided_from_authored_ = dmat4(1);
    }
    const dmat4 space_from_parent =
        scene.pose(camera).space_from_local * inverse_affine(scene.parent_from_object(camera));
    const dvec3 step =
        transform_vector(space_from_parent, scene.get<Motion>(camera)->velocity) * (scene.time() - glide_time_);
    pose.space_from_local[3] -= dvec4(step, 0);
    pose = {glided_from_authored_ * pose.space_from_local, restarts ? pose.space : eye_.pose().space};
    const Route route = scene.topology()->move(pose, transform_vector(glided_from_authored_, step));
    glided_from_authored_ = route.end_from_start * glided_from_authored_;
    glide_time_ = scene.time();
    if (restarts)
        eye_.jump(pose);
    else
        eye_.follow(pose, route.end_from_start);
}

Eye CameraFollower::follow(const Scene& scene, ObjectId camera) {
    const RuntimePose* carrier = nullptr;
    for (ObjectId object = camera; object && carrier == nullptr; object = scene.parent(object)) {
        if (object != camera && scene.get<Space>(object) != nullptr) break;
        carrier = scene.runtime_pose(object);
    }
    Pose pose = scene.pose(camera);
    pose.space_from_local = rigid_pose(pose.space_from_local);
    dmat4 eye_from_carrier(1);
    if (carrier != nullptr && carrier->straddles) {
        const auto topology = scene.topology();
        const OpeningIndex entry = topology->find(carrier->straddles);
        if (entry != no_opening && (*topology)[entry].height_of(pose.place().position) < 0) {
            eye_from_carrier = (*topology)[entry].exit_from_entry;
            pose = {eye_from_carrier * pose.space_from_local, topology->exit_of(entry).space};
        }
    }
    const std::uint32_t crossings = carrier != nullptr ? carrier->crossings : 0;
    if (carrier == nullptr && scene.get<Motion>(camera) != nullptr)
        glide(scene, camera, pose);
    else if (camera != camera_ || crossings < crossings_)
        eye_.jump(pose);
    else
        eye_.follow(pose, eye_from_carrier * (crossings > crossings_ ? carrier->last_transition : dmat4(1)) *
                              carrier_from_eye_);
    camera_ = camera;
    crossings_ = crossings;
    carrier_from_eye_ = inverse_affine(eye_from_carrier);
    const auto* lens = scene.get<Camera>(camera);
    eye_.camera() = lens != nullptr ? *lens : Camera{};
    return eye_.take();
}

} // namespace fold
