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

} // namespace

Ray line_of_sight(const World& world) {
    return {world.eye_pose().place(), -dvec3(world.eye_pose().space_from_local[2])};
}

Result<> Hands::use(World& world) {
    if (std::exchange(held_, {})) return {};
    const Scene& scene = world.scene();
    const auto hit = world.collision().cast_ray(line_of_sight(world), reach, {.ignore = world.player_object()});
    ObjectId object = hit ? hit->object : ObjectId{};
    while (object && !world.physics().body(object)) object = scene.parent(object);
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
    return {};
}

void Hands::carry(World& world, double seconds) {
    if (!held_) return;
    // Standing on it, the player could lift themselves.
    const bool stood_on = world.character()->ground == held_;
    const auto pulled = world.physics().pull(held_, line_of_sight(world), distance_, eye_velocity(world), seconds);
    if (pulled && !stood_on)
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
