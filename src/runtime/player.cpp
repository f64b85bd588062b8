// The player's part of a frame.
#include "collision/motion.hpp"
#include "physics/visitors.hpp"
#include "runtime/state.hpp"
#include "scene/glare.hpp"

#include <foldspace/core/profile.hpp>
#include <foldspace/render/cameras.hpp>

#include <algorithm>

namespace fold {
namespace {

/// The first in the level's order.
ObjectId first_player(const Scene& scene) {
    if (scene.with<Player>().empty()) return {};
    std::vector<ObjectId> stack(scene.children().rbegin(), scene.children().rend());
    while (!stack.empty()) {
        const ObjectId object = stack.back();
        stack.pop_back();
        if (!scene.visible(object)) continue;
        if (scene.get<Player>(object) != nullptr) return object;
        stack.insert(stack.end(), scene.children(object).rbegin(), scene.children(object).rend());
    }
    return {};
}

Character with_eye_at(const Player& player, const Pose& eye, const dvec3& gravity) {
    const dmat4 pose = rigid_pose(eye.space_from_local);
    const dvec3 vertical = gravity == dvec3(0) ? dvec3(0, 1, 0) : -glm::normalize(gravity);
    const dvec3 forward = -dvec3(pose[2]);
    const double sine = glm::dot(forward, vertical);
    const dvec3 level = std::abs(sine) < flush_cosine ? forward - vertical * sine : dvec3(pose[1]) * -sine;
    const Transform feet{dvec3(pose[3]) - vertical * player.eye_height, look_rotation(level, vertical)};
    Character character = make_character(player, {to_matrix(feet), eye.space});
    character.pitch = std::asin(std::clamp(sine, -1.0, 1.0));
    return character;
}

} // namespace

void World::State::spawn() {
    if (def.player && scene.get<Body>(player_object) == nullptr) scene.clear_runtime_pose(player_object);
    constexpr double usual_aspect = 16.0 / 9;
    const bool given = def.start && scene.has_space(def.start->pose.space);
    const Eye start =
        given || !def.player ? def.start.value_or(Eye{}) : choose_eye(scene, "", usual_aspect).value_or(Eye{});
    eye.camera() = given || first_camera(scene) ? start.camera : Camera{};
    eye.jump(start.pose);
    if (!def.player) return;
    player_object = first_player(scene);
    player = player_object ? *scene.get<Player>(player_object) : Player{};
    character = player_object && !given ? make_character(player, scene.pose(player_object))
                                        : with_eye_at(player, start.pose, scene.environment(start.pose.space).gravity);
    if (!given && !first_camera(scene)) {
        Pose head = player_object ? scene.pose(player_object) : start.pose;
        if (player_object) head.space_from_local *= to_matrix({.position = {0, player.eye_height, 0}});
        eye.camera() = without_glare(scene, head, {});
    }
    collision.update(scene);
    // One that starts on a train starts at its speed.
    const Ray down{character->centre, -character->up};
    if (const auto ground = collision.cast_ray(down, player.height, {.ignore = player_object, .depth = 0}))
        character->carried = collision::velocity_of(collision, ground->object).at(down.origin.position);
    show_player(std::nullopt);
}

void World::State::show_player(const std::optional<dmat4>& end_from_start) {
    space_owner = scene.frame_owner(character->centre.space.slot);
    Route route;
    const Pose pose = fold::eye_pose(*character, player, *scene.topology(), &route);
    if (end_from_start)
        eye.follow(pose, route.end_from_start * *end_from_start * centre_from_eye);
    else
        eye.jump(pose);
    centre_from_eye = inverse_affine(route.end_from_start);
    if (!scene.contains(player_object) || scene.get<Body>(player_object) != nullptr) return;
    const Pose feet{feet_pose(*character, player).space_from_local *
                        to_matrix({.scale = scene.transform(player_object).scale}),
                    character->centre.space};
    shown_feet = feet;
    if (!scene.set_runtime_pose(player_object, {feet, character->straddles, character->crossings, last_transition}))
        player_object = {};
}

void World::State::follow_player_object() {
    if (!scene.contains(player_object) || scene.get<Body>(player_object) != nullptr) return;
    const RuntimePose* running = scene.runtime_pose(player_object);
    if (running != nullptr && running->pose == shown_feet) return;
    Character placed = make_character(player, scene.pose(player_object));
    placed.crossings = character->crossings;
    placed.pitch = character->pitch;
    character = placed;
    show_player(std::nullopt);
}

void World::State::move_player(double seconds, const CharacterInput& input) {
    const ProfileSpan span("player");
    const SpaceId space = character->centre.space;
    // A game that puts the character in another space names no owner, so only the one that it was left in is checked.
    const bool replaced = space_owner && !scene.contains(space_owner);
    if (!scene.has_space(space) || replaced) return spawn();
    if (const auto* edited = scene.get<Player>(player_object)) player = *edited;
    follow_player_object();
    collision.update(scene);
    const Character before = *character;
    const CharacterStep step = step_character(*character, player, input, seconds, collision, player_object);
    physics.push(step, seconds);
    if (!step.route.entries.empty()) last_transition = step.route.end_from_start;
    const physics::Visit visit{player_object, player, before, *character, step};
    for (PhysicsEvent& event :
         seconds > 0 ? follow_character(physics, collision, visit, seconds) : std::vector<PhysicsEvent>()) {
        event.time = scene.time();
        events.push_back(event);
    }
    show_player(step.route.end_from_start);
}

} // namespace fold
