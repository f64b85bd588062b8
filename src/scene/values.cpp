#include "scene/values.hpp"

#include <foldspace/scene/simulation_components.hpp>

#include <algorithm>

namespace fold {
namespace {

bool usable(double number) {
    return std::abs(number) <= largest_number;
}

bool usable(const dvec3& vector) {
    return usable(vector.x) && usable(vector.y) && usable(vector.z);
}

template <class... Numbers>
bool all_usable(const Numbers&... numbers) {
    return (usable(numbers) && ...);
}

bool positive(double number) {
    return number >= 1 / largest_number && number <= largest_number;
}

bool extent(const dvec3& size) {
    return positive(std::abs(size.x)) && positive(std::abs(size.y)) && positive(std::abs(size.z));
}

bool valid(const Primitive& mesh) {
    return extent(mesh.size);
}

bool valid(const ModelInstance& model) {
    return usable(model.speed);
}

bool valid(const Portal& portal) {
    return positive(portal.width) && positive(portal.height);
}

bool valid(const Motion& motion) {
    return all_usable(motion.velocity, motion.spin_degrees);
}

bool valid(const Light& light) {
    return all_usable(light.color, light.intensity, light.inner_degrees, light.outer_degrees) && light.range > 0;
}

bool valid(const Camera& camera) {
    return positive(camera.fov_degrees) && camera.fov_degrees < 180 && positive(camera.near) &&
           all_usable(camera.exposure, camera.bloom, camera.aperture, camera.focus_distance, camera.motion_blur,
                      camera.lift);
}

bool valid(const Probe& probe) {
    return extent(probe.size) && all_usable(probe.blend, probe.intensity);
}

bool valid(const Decal& decal) {
    return extent(decal.size);
}

bool valid(const Space& space) {
    const Fog fog = space.fog.value_or(Fog{});
    const Sky sky = space.sky.value_or(Sky{});
    return all_usable(space.background.value_or(vec3(0)), space.ambient.value_or(vec3(0)),
                      space.gravity.value_or(dvec3(0)), space.reverb.value_or(0), fog.color, fog.density, sky.intensity,
                      sky.rotation_degrees, sky.haze, sky.ground_color);
}

bool valid(const Body& body) {
    return all_usable(body.mass, body.velocity, body.spin_degrees, body.friction, body.restitution);
}

bool valid(const Collider& collider) {
    return extent(collider.size.value_or(dvec3(1))) &&
           all_usable(collider.friction.value_or(0), collider.restitution.value_or(0));
}

bool valid(const Player& player) {
    return positive(player.height) && positive(player.radius) &&
           all_usable(player.eye_height, player.walk_speed, player.run_speed, player.jump_speed, player.step_height,
                      player.max_slope_degrees);
}

bool valid(const Sound& source) {
    return usable(source.gain) && source.range >= 0;
}

bool valid(const Agent& agent) {
    return positive(agent.radius) && positive(agent.height) && all_usable(agent.speed, agent.stop_distance);
}

bool valid(const Material& material) {
    const auto valid_texture = [](const Texture& texture) {
        return all_usable(dvec3(texture.offset, texture.rotation), dvec3(texture.scale, 0));
    };
    const auto valid_parameter = [](const auto& named) { return all_usable(dvec3(named.second), named.second.w); };
    return all_usable(dvec3(material.base_color), material.base_color.a, material.metallic, material.roughness,
                      material.specular, material.specular_color, material.ior, material.emissive,
                      material.normal_scale, material.occlusion_strength, material.clearcoat,
                      material.clearcoat_roughness, material.sheen_color, material.sheen_roughness, material.anisotropy,
                      material.anisotropy_rotation, material.transmission, material.subsurface_color,
                      material.alpha_cutoff) &&
           std::all_of(material.textures.begin(), material.textures.end(), valid_texture) &&
           std::all_of(material.parameters.begin(), material.parameters.end(), valid_parameter);
}

template <class... Types>
bool valid_if_one_of(const std::type_info& type, const void* value) {
    bool result = true;
    (void)((type == typeid(Types) && (result = valid(*static_cast<const Types*>(value)), true)) || ...);
    return result;
}

} // namespace

Result<Transform> checked_transform(Transform transform) {
    if (!usable(transform.position))
        return fail("bad-value", "A position must be finite, and within 1e12 m of its parent.");
    if (!extent(transform.scale))
        return fail("bad-value", "A scale must be finite and not zero: between 1e-12 and 1e12, of either sign.");
    const double length = glm::length(transform.rotation);
    if (!positive(length)) return fail("bad-value", "A rotation must be a finite quaternion that is not zero.");
    // Leaving a unit quaternion alone keeps its bits, so that saving and undo are exact.
    if (std::abs(length - 1) > 1e-14) transform.rotation /= length;
    return transform;
}

Result<> check_component(const std::type_info& type, const void* value) {
    if (valid_if_one_of<Primitive, ModelInstance, Portal, Motion, Light, Camera, Probe, Decal, Space, Body, Collider,
                        Player, Sound, Agent, Material>(type, value))
        return {};
    return fail("bad-value", "Its numbers must be finite and within 1e12, its sizes not zero, and a field of "
                             "view below 180 degrees.");
}

bool same_axes(const dmat4& a, const dmat4& b) {
    for (int axis = 0; axis < 3; ++axis)
        if (glm::length(a[axis] - b[axis]) > 1e-9 * glm::length(a[axis])) return false;
    return true;
}

} // namespace fold
