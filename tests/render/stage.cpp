#include "stage.hpp"

#include <gtest/gtest.h>

#include <cstdlib>

namespace fold::test {

Stage::Stage() {
    scene.set_root_environment({.background = vec3(0), .ambient = vec3(0)});
    lambert("grey", vec3(0.5F));
}

ObjectId Stage::folder(ObjectId parent, const Transform& transform) {
    return must(scene.create({.parent = parent, .transform = transform}));
}

ObjectId Stage::space(vec3 ambient, vec3 background) {
    return with(folder({}), Space{.background = background, .ambient = ambient});
}

ObjectId Stage::box(ObjectId parent, const Transform& transform, dvec3 size, const std::string& material) {
    return with(folder(parent, transform), Primitive{.size = size, .material = material});
}

ObjectId Stage::portal(ObjectId parent, const Transform& transform, const Portal& portal) {
    return with(folder(parent, transform), portal);
}

ObjectId Stage::light(ObjectId parent, const Transform& transform, const Light& light) {
    return with(folder(parent, transform), light);
}

void Stage::lambert(const std::string& name, vec3 color) {
    scene.set_material(name, {.base_color = vec4(color, 1), .specular = 0});
}

void Stage::glow(const std::string& name, vec4 color) {
    scene.set_material(
        name, {.base_color = color, .alpha_mode = color.a < 1 ? AlphaMode::blend : AlphaMode::opaque, .unlit = true});
}

Transform at(double x, double y, double z, dvec3 degrees) {
    return {.position = {x, y, z}, .rotation = rotation_from_degrees(degrees)};
}

Eye eye_at(const Transform& transform, SpaceId space) {
    return {.pose = {to_matrix(transform), space}};
}

std::string device_name() {
    const char* const named = std::getenv("FOLDSPACE_DEVICE");
    return named != nullptr ? named : "llvmpipe";
}

Renderer make_renderer() {
    return must(Renderer::create({.device = device_name(), .validate = true}));
}

namespace {

/// Ends with the last test. By the time that statics are destroyed, the validation layer's own may be gone.
struct SharedRenderer : testing::Environment {
    void TearDown() override { renderer.reset(); }
    std::optional<Renderer> renderer;
};

auto* const shared = static_cast<SharedRenderer*>(testing::AddGlobalTestEnvironment(new SharedRenderer));

} // namespace

Renderer& renderer() {
    if (!shared->renderer) shared->renderer = make_renderer();
    return *shared->renderer;
}

Layers draw(const Scene& scene, const Eye& eye, const RenderSettings& settings) {
    must(renderer().draw(scene, eye, settings));
    return must(renderer().layers());
}

Layers draw_at(Scene& scene, double time, const Eye& eye, const RenderSettings& settings) {
    scene.set_time(time - 1.0 / 60);
    must(renderer().prime(scene, eye));
    scene.set_time(time);
    return draw(scene, eye, settings);
}

double focal_length(std::uint32_t height) {
    return height / 2.0 / std::tan(glm::radians(Camera{}.fov_degrees) / 2);
}

std::size_t centre_of(const Layers& layers) {
    return layers.height / 2 * layers.width + layers.width / 2;
}

std::size_t pixel_of(const Layers& layers, const dvec3& point) {
    const double focal = focal_length(layers.height);
    const auto x = static_cast<std::size_t>(layers.width / 2.0 - point.x / point.z * focal);
    const auto y = static_cast<std::size_t>(layers.height / 2.0 + point.y / point.z * focal);
    if (x >= layers.width || y >= layers.height) throw std::out_of_range("the point is not in the picture");
    return y * layers.width + x;
}

std::size_t pixels_showing(const Layers& layers, ObjectId object) {
    return std::count(layers.object.begin(), layers.object.end(), object);
}

Difference compare(const Layers& one, const Layers& other) {
    Difference difference;
    const double share = 1.0 / static_cast<double>(one.depth.size());
    for (std::size_t pixel = 0; pixel < one.depth.size(); ++pixel) {
        const float depth = one.depth[pixel];
        if (depth != other.depth[pixel] && !(std::abs(depth / other.depth[pixel] - 1) <= 1e-3F))
            difference.depth += share;
        if (!(glm::distance(one.normal[pixel], other.normal[pixel]) <= 0.02F)) difference.normal += share;
        if (!(glm::distance(one.velocity[pixel], other.velocity[pixel]) <=
              0.02F + 0.01F * glm::length(one.velocity[pixel])))
            difference.velocity += share;
        if (!(glm::distance(one.radiance[pixel], other.radiance[pixel]) <=
              0.005F + 0.04F * glm::length(one.radiance[pixel])))
            difference.radiance += share;
    }
    return difference;
}

std::ostream& operator<<(std::ostream& out, const Difference& difference) {
    return out << "depth " << difference.depth << ", normal " << difference.normal << ", velocity "
               << difference.velocity << ", radiance " << difference.radiance;
}

Twin::Twin(std::optional<Transform> far_pose, vec3 ambient) {
    scene.set_root_environment({.background = vec3(0), .ambient = ambient});
    lambert("red", {0.8F, 0.2F, 0.1F});
    lambert("blue", {0.1F, 0.3F, 0.8F});
    near = folder({});
    far = far_pose ? folder(space(ambient), *far_pose) : folder({});
    for (const auto& [room, side] : {std::pair(near, 1.0), std::pair(far, -1.0)}) {
        box(room, at(0, -0.1, side * 3), {8, 0.2, 6});
        box(room, at(0, 1.5, side * 6.1), {8, 3.4, 0.2}, side > 0 ? "grey" : "blue");
        box(room, at(0, 2.6, side * 0.05), {1.6, 0.8, 0.1});
        for (const double x : {-1.0, 1.0}) {
            box(room, at(x * 4.1, 1.5, side * 3), {0.2, 3.4, 6});
            box(room, at(x * 2.4, 1.5, side * 0.05), {3.2, 3, 0.1});
        }
        box(room, at(side * 0.5, 0.4, side * 2, {20, 35, 10}), {0.5, 0.8, 0.4}, "red");
    }
    // Only the far room has a ceiling, so a sun reaches it through the doorway alone.
    box(far, at(0, 3.1, -3), {8.4, 0.2, 6});
    with(box(far, at(-0.4, 1.3, -3.5, {40, 10, 0}), dvec3(0.6), "red"), Motion{{0.3, 0, 0}, {0, 50, 20}});
    if (!far_pose) return;
    const Portal door{.link = "door", .width = 1.6, .height = 2.2};
    entry = portal(near, at(0, 1.1, 0), door);
    portal(far, at(0, 1.1, 0, {0, 180, 0}), door);
}

Eye Twin::eye(const Transform& transform) const {
    const Pose room = scene.pose(transform.position.z >= 0 ? near : far);
    return {.pose = {room.space_from_local * to_matrix(transform), room.space}};
}

void Twin::put_in_the_door(ObjectId object, const Transform& transform) {
    RuntimePose pose{.pose = eye(transform).pose};
    const std::shared_ptr<const Topology> topology = scene.topology();
    if (const OpeningIndex index = topology->find(entry); index != no_opening) {
        const bool has_crossed = transform.position.z < 0;
        pose.straddles = has_crossed ? topology->exit_of(index).portal : entry;
        pose.crossings = has_crossed ? 1 : 0;
        pose.last_transition = (*topology)[index].exit_from_entry;
    }
    must(scene.set_runtime_pose(object, pose));
}

} // namespace fold::test
