#include "scene/sound_cues.hpp"
#include "scene/state.hpp"

#include <fmt/core.h>
#include <foldspace/scene/sounds.hpp>

// Error "no-sound": An object that has no `sound` was asked to replay, pause or stop it.

namespace fold {
namespace {

/// The id depends only on the time and on what exists, so a resumed game makes the same ones.
std::string one_shot_id(const Scene& scene) {
    const long long milliseconds = std::llround(scene.time() * 1000);
    for (std::size_t number = scene.with<Sound>().size();; ++number)
        if (std::string id = fmt::format("sound-{}-{}", milliseconds, number); !scene.find(id)) return id;
}

Result<ObjectId> add_one_shot(Scene& scene, Sound sound, ObjectId parent, const dvec3& position) {
    sound.transient = true;
    sound.cue.since = scene.time();
    Result<ObjectId> made = scene.create({.id = one_shot_id(scene), .parent = parent, .transform = {position}});
    if (!made) return made;
    if (const Result<> set = scene.set(*made, sound); !set) {
        (void)scene.destroy(*made);
        return fail(set.error());
    }
    return made;
}

Result<> edit_sound(Scene& scene, ObjectId object, const std::function<void(Sound&)>& edit) {
    if (!scene.contains(object)) return stale_id();
    if (scene.get<Sound>(object) == nullptr)
        return fail("no-sound", fmt::format("\"{}\" has no sound.", scene.id(object)));
    Sound sound = *scene.get<Sound>(object);
    edit(sound);
    return scene.set(object, sound);
}

} // namespace

Result<ObjectId> play_sound(Scene& scene, Sound sound) {
    sound.placed = false;
    return add_one_shot(scene, std::move(sound), {}, dvec3(0));
}

Result<ObjectId> play_sound(Scene& scene, Sound sound, const Place& place) {
    if (!scene.has_space(place.space)) return stale_space();
    return add_one_shot(scene, std::move(sound), scene.frame_owner(place.space.slot), place.position);
}

Result<ObjectId> play_sound(Scene& scene, Sound sound, ObjectId on) {
    if (!scene.contains(on)) return stale_id();
    return add_one_shot(scene, std::move(sound), on, dvec3(0));
}

Result<> replay_sound(Scene& scene, ObjectId object, double offset) {
    return edit_sound(scene, object, [&](Sound& sound) {
        sound.paused = false;
        sound.cue = {.offset = offset, .since = scene.time(), .replays = sound.cue.replays + 1};
    });
}

Result<> pause_sound(Scene& scene, ObjectId object, bool paused) {
    return keep_sounding(scene, object,
                         [&] { return edit_sound(scene, object, [&](Sound& sound) { sound.paused = paused; }); });
}

Result<> stop_sound(Scene& scene, ObjectId object, double fade) {
    return edit_sound(scene, object, [&](Sound& sound) {
        // One that is fading already goes on from where it is, unless it would be silent sooner anyway.
        const double share = share_until_stop(sound, scene.time());
        if (share == 0 || sound.cue.stops.value_or(infinity) <= scene.time() + fade) return;
        sound.cue.stops = scene.time() + fade;
        sound.cue.stop_fade = fade / share;
    });
}

Result<> keep_sounding(Scene& scene, ObjectId object, const std::function<Result<>()>& edit) {
    if (scene.get<Sound>(object) == nullptr) return edit();
    const Sound before = *scene.get<Sound>(object);
    if (Result<> edited = edit(); !edited || scene.get<Sound>(object) == nullptr) return edited;
    Sound after = *scene.get<Sound>(object);
    if (after.cue != before.cue || !before.cue.since) return {};
    if (after.path != before.path) return replay_sound(scene, object);
    if (after.pitch == before.pitch && after.paused == before.paused) return {};
    after.cue.offset = offset_at(before, scene.time());
    after.cue.since = scene.time();
    return scene.set(object, after);
}

double bus_gain(const Scene& scene, std::string_view bus) {
    double gain = 1;
    for (const ObjectId object : scene.with<SoundBus>())
        if (const SoundBus& one = *scene.get<SoundBus>(object); one.name == bus && scene.in_world(object))
            gain *= one.gain;
    return gain;
}

} // namespace fold
