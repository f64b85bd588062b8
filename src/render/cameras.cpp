#include <foldspace/render/cameras.hpp>

#include "scene/glare.hpp"
#include "scene/posing.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <span>
#include <utility>

// Error "no-camera": The object named is not a camera. The message lists those that are.

namespace fold {
namespace {

constexpr std::size_t max_listed_cameras = 20;
/// The picture is this many times as large as what it frames.
constexpr double framing_margin = 1.08;

const Model* model_of(const Scene& scene, ObjectId object) {
    const auto* instance = scene.get<ModelInstance>(object);
    return instance != nullptr ? instance->model.get() : nullptr;
}

/// The cameras in the order of the level's objects, and those of level instances after the level's own.
std::vector<ObjectId> cameras_in_order(const Scene& scene) {
    std::vector<ObjectId> cameras;
    for (const ObjectId object : scene.with<Camera>())
        if (scene.in_world(object)) cameras.push_back(object);
    std::sort(cameras.begin(), cameras.end(), [&](ObjectId a, ObjectId b) {
        return std::pair(bool(scene.instance_of(a)), a) < std::pair(bool(scene.instance_of(b)), b);
    });
    return cameras;
}

/// Their ids, for a message.
std::string list_cameras(const Scene& scene) {
    const std::vector<ObjectId> cameras = cameras_in_order(scene);
    std::vector<std::string> names;
    for (const ObjectId object : std::span(cameras).first(std::min(cameras.size(), max_listed_cameras)))
        names.push_back(fmt::format("\"{}\"", scene.id(object)));
    if (names.size() < cameras.size()) names.push_back(fmt::format("and {} more", cameras.size() - names.size()));
    return fmt::to_string(fmt::join(names, ", "));
}

Bounds drawn_bounds(const Scene& scene) {
    Bounds bounds;
    const auto add = [&](ObjectId object, const Bounds& own) {
        if (scene.in_world(object) && scene.space(object) == SpaceId{})
            bounds.add(transform_bounds(scene.pose(object).space_from_local, own));
    };
    for (const ObjectId object : scene.with<Primitive>()) {
        const Primitive& primitive = *scene.get<Primitive>(object);
        add(object, transform_bounds(to_matrix({.scale = primitive.size}), primitive_mesh(primitive.shape)->bounds));
    }
    for (const ObjectId object : scene.with<ModelInstance>())
        if (const Model* model = model_of(scene, object)) add(object, model->bounds);
    for (const ObjectId object : scene.with<Portal>()) {
        const dvec3 half(scene.get<Portal>(object)->width / 2, scene.get<Portal>(object)->height / 2, 0);
        add(object, {-half, half});
    }
    return bounds;
}

} // namespace

ObjectId first_camera(const Scene& scene) {
    if (const std::vector<ObjectId> cameras = cameras_in_order(scene); !cameras.empty()) return cameras.front();
    ObjectId first;
    for (const ObjectId object : scene.with<ModelInstance>()) {
        const Model* model = model_of(scene, object);
        if (model != nullptr && !model->cameras.empty() && scene.in_world(object)) first = std::min(first, object);
    }
    return first;
}

Result<Eye> eye_of(const Scene& scene, ObjectId object) {
    if (!scene.contains(object)) return fail("stale-id", "The camera's object is not in the scene.");
    const Pose pose = scene.pose(object);
    if (const auto* camera = scene.get<Camera>(object))
        return Eye{{rigid_pose(pose.space_from_local), pose.space}, *camera};
    const Model* model = model_of(scene, object);
    if (model == nullptr || model->cameras.empty())
        return fail("no-camera", fmt::format("\"{}\" has no camera. Add a camera component, or name another object.",
                                             scene.id(object)));
    const ModelPose nodes = pose_of_model(scene, object, scene.time());
    const Model::PlacedCamera& placed = model->cameras.front();
    // Judging from where it rests keeps the exposure steady while an animation moves the camera.
    const Pose at_rest{pose.space_from_local * model->nodes[placed.node].model_from_node, pose.space};
    return Eye{{rigid_pose(pose.space_from_local * nodes.model_from_node[placed.node]), pose.space},
               without_glare(scene, at_rest, placed.camera)};
}

Eye framing_eye(const Scene& scene, double aspect) {
    Bounds bounds = drawn_bounds(scene);
    if (bounds.empty() || bounds.size() == dvec3(0)) bounds = {dvec3(-1), dvec3(1)};
    const Camera camera{.fov_degrees = 40};
    const dquat rotation = rotation_from_degrees({-20, 0, 0});
    const double slope = std::tan(glm::radians(camera.fov_degrees) / 2) / framing_margin;
    double distance = 0;
    for (int corner = 0; corner < 8; ++corner) {
        const dvec3 signs(corner & 1 ? 1 : -1, corner & 2 ? 1 : -1, corner & 4 ? 1 : -1);
        const dvec3 point = glm::inverse(rotation) * (signs * bounds.size() / 2.0);
        distance = std::max(distance, point.z + std::max(std::abs(point.x) / aspect, std::abs(point.y)) / slope);
    }
    Eye eye{{to_matrix({bounds.centre() + rotation * dvec3(0, 0, distance), rotation})}, camera};
    eye.camera.near = std::min(camera.near, distance / 1000);
    eye.camera.focus_distance = distance;
    eye.camera = without_glare(scene, eye.pose, eye.camera);
    return eye;
}

std::array<Eye, 2> StereoPair::follow(const Scene& scene, const Eye& head) {
    const bool head_jumped = std::exchange(head_space_, head.pose.space) != head.pose.space && !head.crossed;
    const dvec3 to_the_right = dvec3(head.pose.space_from_local[0]) * (separation_ / 2);
    std::array eyes{head, head};
    for (std::size_t side = 0; side < eyes.size(); ++side) {
        Eye& eye = eyes[side];
        const dmat4 now = scene.topology()->move(eye.pose, side == 0 ? -to_the_right : to_the_right).end_from_start;
        const dmat4 before = std::exchange(eye_from_head_[side], now);
        eye.cut = head.cut || head_jumped;
        if (now != before || head.crossed) eye.crossed = now * head.crossed.value_or(dmat4(1)) * inverse_affine(before);
    }
    return eyes;
}

Result<Eye> choose_eye(const Scene& scene, std::string_view id, double aspect) {
    if (id.empty()) {
        const ObjectId first = first_camera(scene);
        return first ? eye_of(scene, first) : framing_eye(scene, aspect);
    }
    if (const ObjectId object = scene.find(id)) return eye_of(scene, object);
    const std::string cameras = list_cameras(scene);
    return fail("no-camera", cameras.empty()
                                 ? fmt::format("There is no object \"{}\", and the level has no cameras.", id)
                                 : fmt::format("There is no object \"{}\". The level's cameras are {}.", id, cameras));
}

} // namespace fold
