#include "physics/character_poses.hpp"

#include <algorithm>
#include <cmath>

namespace fold {
namespace physics {

dquat view_of(const Character& character) {
    return character.heading * glm::angleAxis(character.pitch, dvec3(1, 0, 0)) *
           glm::angleAxis(character.roll, dvec3(0, 0, 1));
}

void set_view(Character& character, const dquat& view, const dvec3& vertical) {
    const dvec3 forward = view * dvec3(0, 0, -1);
    const double sine = glm::dot(forward, vertical);
    dvec3 level = forward - vertical * sine;
    character.pitch = std::atan2(sine, glm::length(level));
    if (glm::length(level) < 1e-6) level = view * dvec3(0, -sine, 0);
    character.heading =
        glm::quat_cast(dmat3(glm::normalize(glm::cross(level, vertical)), vertical, -glm::normalize(level)));
    character.roll = 0;
    const dvec3 right = glm::inverse(view_of(character)) * (view * dvec3(1, 0, 0));
    character.roll = std::atan2(right.y, right.x);
}

} // namespace physics

namespace {

/// How far it has gone since its last stride, if it goes on as it was.
dvec3 glide_of(const Character& character) {
    return character.velocity * physics::unspent_of(character);
}

} // namespace

Character make_character(const Player& player, const Pose& feet) {
    Character character{.centre = feet.place()};
    character.heading = glm::normalize(glm::quat_cast(dmat3(rigid_pose(feet.space_from_local))));
    character.up = character.heading * dvec3(0, 1, 0);
    character.centre.position += character.up * (player.height / 2);
    return character;
}

double height_of(const Character& character, const Player& player) {
    const double crouched = std::min(player.crouch_height, player.height);
    return std::lerp(player.height, crouched, std::clamp(character.crouch, 0.0, 1.0));
}

Pose feet_pose(const Character& character, const Player& player) {
    const dvec3 vertical = character.heading * dvec3(0, 1, 0);
    const dvec3 centre = character.centre.position + glide_of(character);
    const dvec3 feet = centre - character.up * (height_of(character, player) / 2 * character.scale);
    return {to_matrix({feet, dquat(vertical, character.up) * character.heading, dvec3(character.scale)}),
            character.centre.space};
}

Pose eye_pose(const Character& character, const Player& player, const Topology& topology, Route* route) {
    Pose pose{to_matrix({character.centre.position, physics::view_of(character), dvec3(character.scale)}),
              character.centre.space};
    const double height = height_of(character, player);
    const double eye_height = std::clamp(player.eye_height - (player.height - height), 0.0, height);
    const double above = (eye_height - height / 2) * character.scale;
    const dvec3 lag = character.heading * dvec3(0, character.eye_lag, 0);
    Route taken = topology.move(pose, character.up * above - lag + glide_of(character));
    if (route != nullptr) *route = std::move(taken);
    return pose;
}

} // namespace fold
