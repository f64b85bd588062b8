// Playing the level in the viewport.

#include "viewport/viewport.hpp"
#include "widgets/text.hpp"

#include <foldspace/render/cameras.hpp>

#include <QMouseEvent>

namespace fold::editor {

void Viewport::start_playing() {
    Scene& scene = document_.scene();
    std::optional<Eye> start;
    const std::span<const ObjectId> players = scene.with<Player>();
    if (!first_camera(scene) &&
        std::none_of(players.begin(), players.end(), [&](ObjectId player) { return scene.in_world(player); })) {
        // With nowhere authored to start, the player stands on what the middle of the picture shows.
        const editing::Lens& lens = overlay().lens();
        const editing::Spot ground = editing::spot_at(scene, document_.collision(), lens, lens.size() / 2.0);
        constexpr double off_the_surface = 0.5;
        const dvec3 eye = ground.place.position + ground.normal * off_the_surface + dvec3(0, Player().eye_height, 0);
        const dvec3 ahead = ground.toward_eye * dvec3(-1, 0, -1) + dvec3(0, 0, -1e-6);
        start = Eye{{to_matrix({eye, look_rotation(ahead)}), ground.place.space}};
    }
    Result<Trial> trial = Trial::start(document_.level(), start);
    if (trial) playing_.emplace(std::move(*trial));
    document_.set_activity(trial ? Document::Activity::playing : Document::Activity::editing);
    if (!trial) return document_.report(trial.error());
    document_.say("WASD walks, the mouse looks, Space jumps and E uses. Escape stops.", false);
    gesture_ = Gesture::none;
    free_mouse();
    cut_ = true;
    setFocus();
    capture_mouse();
    start_ticking();
}

void Viewport::stop_playing() {
    if (!playing_) return;
    free_mouse();
    playing_.reset();
    shown_eye_ = {camera_.pose, optics_};
    frame_ = {};
    cut_ = true;
    document_.set_activity(Document::Activity::editing);
    document_.say({}, false);
    invalidate();
}

void Viewport::point_in_play(const QMouseEvent& event) {
    playing_->mouse(event, pixel_of(event.position()) * devicePixelRatioF());
}

void Viewport::play(double seconds) {
    const dvec3 held = held_direction();
    const QSize pixels = (size() * devicePixelRatioF()).expandedTo({1, 1});
    const bool was_in_widgets = playing_->is_in_widgets();
    const Result<> advanced = playing_->advance(seconds, {held.x, -held.z}, uvec2(pixels.width(), pixels.height()));
    if (!advanced || playing_->game().has_ended()) {
        stop_playing();
        return advanced ? document_.say("The game has ended.", false) : document_.report(advanced.error());
    }
    for (const Error& message : playing_->game().take_messages())
        document_.say(qt(message.message), message.code.starts_with("script"));
    if (playing_->is_in_widgets() != was_in_widgets) was_in_widgets ? capture_mouse() : free_mouse();
    invalidate(true);
}

} // namespace fold::editor
