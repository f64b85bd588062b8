// Playing the level in the viewport.

#include "viewport/viewport.hpp"
#include "widgets/text.hpp"

#include <foldspace/render/cameras.hpp>

namespace fold::editor {

void Viewport::start_playing() {
    Scene& scene = document_.scene();
    WorldDef def{.player = true};
    const std::span<const ObjectId> players = scene.with<Player>();
    if (!first_camera(scene) &&
        std::none_of(players.begin(), players.end(), [&](ObjectId player) { return scene.in_world(player); })) {
        // With nowhere authored to start, the player stands on what the middle of the picture shows.
        const editing::Lens& lens = overlay().lens();
        const editing::Spot ground = editing::spot_at(scene, document_.collision(), lens, lens.size() / 2.0);
        constexpr double off_the_surface = 0.5;
        const dvec3 eye = ground.place.position + ground.normal * off_the_surface + dvec3(0, Player().eye_height, 0);
        const dvec3 ahead = ground.toward_eye * dvec3(-1, 0, -1) + dvec3(0, 0, -1e-6);
        def.start = Eye{{to_matrix({eye, look_rotation(ahead)}), ground.place.space}};
    }
    scene.set_time(0);
    playing_.emplace(Playing{World(document_.level(), def), Audio()});
    document_.set_activity(Document::Activity::playing);
    document_.say("WASD walks, the mouse looks, Space jumps and Shift runs. Escape stops.", false);
    gesture_ = Gesture::none;
    free_mouse();
    cut_ = true;
    setFocus();
    capture_mouse();
    start_ticking();
}

void Viewport::stop_playing() {
    if (!playing_) return;
    playing_->world.stop();
    free_mouse();
    playing_.reset();
    shown_eye_ = {camera_.pose, optics_};
    frame_ = {};
    cut_ = true;
    document_.set_activity(Document::Activity::editing);
    document_.say({}, false);
    invalidate();
}

void Viewport::play(double seconds) {
    World& world = playing_->world;
    const dvec3 held = held_direction();
    const Result<> advanced =
        world.advance(seconds, {.move = {held.x, -held.z},
                                .look_degrees = std::exchange(playing_->look_degrees, dvec2(0)),
                                .run = keys_.contains(Qt::Key_Shift),
                                .jump = std::exchange(playing_->jump, false) || keys_.contains(Qt::Key_Space)});
    if (!advanced) {
        stop_playing();
        return document_.report(advanced.error());
    }
    for (const Error& message : world.take_messages()) document_.say(qt(message.message), false);
    playing_->audio.update(document_.scene(), world.collision(), world.eye_pose(), seconds);
    invalidate(true);
}

} // namespace fold::editor
