#pragma once

#include <foldspace/scene/scene.hpp>
#include <foldspace/scene/simulation_components.hpp>

#include <functional>

/// Starting and stopping sounds. Each call is an edit that takes effect at the scene's time, so saves and servers keep
/// it, and an `Audio` that follows the scene plays it. They fail with "stale-id", "no-sound" or "bad-value".
namespace fold {

/// Each of these makes an object for one playing of a sound. A running `World` removes it when that has ended.
/// This one has no place: it is streamed, and heard in stereo everywhere.
Result<ObjectId> play_sound(Scene& scene, Sound sound);
Result<ObjectId> play_sound(Scene& scene, Sound sound, const Place& place);
/// The new object is a child of `on`.
Result<ObjectId> play_sound(Scene& scene, Sound sound, ObjectId on);

/// Starts an object's `Sound` again, from so many seconds into its file.
Result<> replay_sound(Scene& scene, ObjectId object, double offset = 0);
Result<> pause_sound(Scene& scene, ObjectId object, bool paused);
/// Fades it out over so many seconds.
Result<> stop_sound(Scene& scene, ObjectId object, double fade = 0);

/// Runs any other edit of a `Sound`, such as of its pitch, and notes where it had got to, so that a save knows.
Result<> keep_sounding(Scene& scene, ObjectId object, const std::function<Result<>()>& edit);

/// What the scene's `SoundBus` components multiply a bus by.
double bus_gain(const Scene& scene, std::string_view bus);

} // namespace fold
