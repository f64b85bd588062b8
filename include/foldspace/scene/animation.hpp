#pragma once

#include <foldspace/scene/animation_components.hpp>
#include <foldspace/scene/scene.hpp>

#include <functional>

/// Playing a model's animations. Each call is an edit of the object's `ModelInstance` and `Animator` that takes effect
/// at the scene's time, so saves, servers and undo keep it. A `part` names a node, and an empty one the whole model.
///
/// They fail with "stale-id", "no-model", "unknown-animation", "unknown-node" or "bad-value", and then change nothing.
namespace fold {

struct ClipOptions {
    double fade = 0;  ///< Seconds over which it takes over.
    double speed = 1; ///< Below 0 it plays from its end.
    bool loop = true;
    std::string part;
    double weight = 1; ///< On a part: how much of what lies under it is replaced.
};

/// Starts a clip or a blend from its beginning. An empty name goes back to the rest pose, or on a part to what lies
/// under it.
Result<> play_clip(Scene& scene, ObjectId object, const std::string& clip, const ClipOptions& options = {});
Result<> pause_clip(Scene& scene, ObjectId object, bool paused, const std::string& part = {});
Result<> set_clip_speed(Scene& scene, ObjectId object, double speed, const std::string& part = {});
/// Fades over to another point of what is playing: seconds into a clip, or cycles into a blend.
Result<> seek_clip(Scene& scene, ObjectId object, double offset, double fade = 0.2, const std::string& part = {});
/// Eases one of the `Animator`'s blends to a value.
Result<> set_blend(Scene& scene, ObjectId object, const std::string& blend, double value);

/// Runs any other edit of the two components, and then has each clip go on from where it was. If the edit names
/// another clip, that starts from its beginning.
Result<> keep_playing(Scene& scene, ObjectId object, const std::function<Result<>()>& edit);

struct ClipState {
    std::string clip;
    double offset = 0; ///< Seconds into a clip, or cycles into a blend.
    double length = 0;
    double speed = 1;
    bool paused = false;
    bool finished = false;
};

/// What is playing there now, if anything.
std::optional<ClipState> clip_state(const Scene& scene, ObjectId object, const std::string& part = {});
/// The clips that do not loop and have come to their ends after an earlier time of the scene's.
std::vector<std::string> clips_finished(const Scene& scene, ObjectId object, double since);

/// Where a node of the object's model is now.
Result<Pose> bone_pose(const Scene& scene, ObjectId object, const std::string& node);

/// Adds to the object's `Tweens`, and takes its keys from those that have them already.
Result<> start_tween(Scene& scene, ObjectId object, Tween tween);
/// Leaves a key where it is, or with no name every key.
Result<> stop_tweens(Scene& scene, ObjectId object, const std::string& key = {});

} // namespace fold
