#include "hands.hpp"

#include <utility>

namespace fold::player {
namespace {

constexpr double reach = 3;
constexpr double heaviest = 80;
constexpr double throw_speed = 9;

/// In the eye's space, which may be beyond an opening.
dvec3 eye_velocity(World& world) {
    const Character& character = *world.character();
    Route route;
    eye_pose(character, world.player(), *world.scene().topology(), &route);
    return transform_vector(route.end_from_start, character.velocity + character.carried);
}

/// The body that an object is, or is part of.
ObjectId body_of(World& world, ObjectId object) {
    while (world.scene().contains(object) && !world.physics().body(object)) object = world.scene().parent(object);
    return object;
}

} // namespace

Ray line_of_sight(const World& world) {
    return {world.eye_pose().place(), -dvec3(world.eye_pose().space_from_local[2])};
}

Result<> Hands::use(World& world) {
    if (std::exchange(held_, {})) return {};
    const Scene& scene = world.scene();
    const auto hit = world.collision().cast_ray(line_of_sight(world), reach, {.ignore = world.player_object()});
    const ObjectId object = body_of(world, hit ? hit->object : ObjectId{});
    if (!object) return fail("nothing-to-hold", "There is nothing within reach to pick up");
    if (scene.get<Body>(object)->mass > heaviest) return fail("too-heavy", "That is too heavy to lift");
    // It is held far enough away to turn without touching the player.
    const double size = glm::distance(world.physics().body(object)->centre.position, hit->place.position) /
                        (hit->route.scale * world.character()->scale);
    constexpr double arms_length = 1.1;
    constexpr double turning_room = 1.5;
    constexpr double share_of_the_way = 0.6;
    distance_ = std::max(arms_length + turning_room * size, share_of_the_way * (hit->t + size));
    held_ = object;
    body_from_eye_ = hit->route.end_from_start;
    const dmat3 eye_axes(rigid_pose(body_from_eye_ * world.eye_pose().space_from_local));
    // The ray may have met the half of it that is through an opening.
    const BodyState body = *world.physics().body(object);
    dmat4 seen = body.pose.space_from_local;
    if (const OpeningIndex entry = scene.topology()->find(body.straddles); entry != no_opening) {
        const dmat4 beyond = (*scene.topology())[entry].exit_from_entry * seen;
        const auto distance_to = [&](const dmat4& pose) { return glm::distance(dvec3(pose[3]), hit->place.position); };
        if (body.pose.space != hit->place.space || distance_to(beyond) < distance_to(seen)) seen = beyond;
    }
    rotation_ = glm::quat_cast(glm::transpose(eye_axes) * dmat3(rigid_pose(seen)));
    return {};
}

void Hands::carry(World& world, double seconds) {
    if (!held_) return;
    const Character& character = *world.character();
    const Grip grip{.eye = world.eye_pose(),
                    .distance = distance_,
                    .rotation = rotation_,
                    .velocity = eye_velocity(world),
                    .max_force = world.player().carry_force,
                    .ground = body_of(world, character.ground),
                    .feet = feet_pose(character, world.player()).place()};
    const auto pulled = world.physics().carry(held_, grip, seconds);
    if (pulled)
        body_from_eye_ = *pulled;
    else
        held_ = {};
}

void Hands::throw_held(World& world) {
    carry(world, 0);
    if (!held_) return;
    const dvec3 velocity = line_of_sight(world).direction * throw_speed + eye_velocity(world);
    (void)world.physics().set_velocity(std::exchange(held_, {}), transform_vector(body_from_eye_, velocity), dvec3(0));
}

} // namespace fold::player
