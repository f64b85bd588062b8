// Where a game is seen and heard from, between its steps.
#include "script/stage.hpp"

#include <algorithm>
#include <numbers>

namespace fold {
namespace {

/// The eye's pose in its own axes, after turns that no step has taken yet.
dmat4 after_turning(World& world, const dvec2& degrees) {
    const std::shared_ptr<const Topology> topology = world.scene().topology();
    Character turned = *world.character();
    const dmat4 before = rigid_pose(eye_pose(turned, world.player(), *topology).space_from_local);
    turned.heading *= glm::angleAxis(glm::radians(degrees.x), dvec3(0, 1, 0));
    turned.pitch = std::clamp(turned.pitch + glm::radians(degrees.y), -std::numbers::pi / 2, std::numbers::pi / 2);
    const dmat4 after = rigid_pose(eye_pose(turned, world.player(), *topology).space_from_local);
    return {glm::transpose(dmat3(before)) * dmat3(after)};
}

} // namespace

Eye Playthrough::take_eye() {
    State& state = *state_;
    const script::Rules& rules = *state.stage->rules;
    const Scene& scene = rules.scene();
    const ObjectId camera = scene.contains(rules.camera) ? rules.camera : ObjectId{};
    const bool has_another_camera = std::exchange(state.last_camera, camera) != camera;
    const bool cuts = std::exchange(state.cuts, false) || has_another_camera;
    Eye eye = world().take_eye();
    if (camera) {
        eye = state.camera.follow(scene, camera);
    } else if (!rules.actors.empty()) {
        const Character& character = *world().character();
        dvec2 turn(0);
        for (const InputEntry& entry : state.given) turn += entry.turn;
        // Between two steps the eye glides on as it was going, so that any rate of frames is smooth.
        Route to_eye;
        eye_pose(character, world().player(), *scene.topology(), &to_eye);
        const dvec3 glide = transform_vector(to_eye.end_from_start, character.velocity) * state.unspent;
        const dmat4 shown_from_stepped = scene.topology()->move(eye.pose, glide).end_from_start;
        const dmat4 earlier = std::exchange(state.shown_from_stepped, shown_from_stepped);
        if (eye.crossed || earlier != shown_from_stepped)
            eye.crossed = shown_from_stepped * eye.crossed.value_or(dmat4(1)) * inverse_affine(earlier);
        eye.pose.space_from_local *= after_turning(world(), turn);
        eye.camera = rules.lens_of(rules.actors.front());
        eye.avatar = scene.contains(world().player_object()) ? world().player_object() : ObjectId{};
    }
    eye.cut = eye.cut || cuts;
    return eye;
}

Pose Playthrough::listener() const {
    const script::Rules& rules = *state_->stage->rules;
    return rules.scene().contains(rules.camera) ? rules.scene().pose(rules.camera) : rules.world.eye_pose();
}

} // namespace fold
