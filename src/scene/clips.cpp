// Starting, pausing and seeking clips, so that no pose jumps.
#include "scene/posing.hpp"
#include "scene/values.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <foldspace/scene/animation.hpp>

#include <algorithm>

// Error "no-model": An object that has no model was asked to animate.

namespace fold {
namespace {

/// The most tracks that fade into one another on one part. Past this the oldest is dropped.
constexpr std::size_t most_fading_tracks = 8;

Result<> check_model(const Scene& scene, ObjectId object) {
    if (!scene.contains(object)) return stale_id();
    const auto* instance = scene.get<ModelInstance>(object);
    if (instance != nullptr && instance->model) return {};
    return fail("no-model", fmt::format("\"{}\" has no model to animate.", scene.id(object)));
}

Result<> check_node(const Scene& scene, ObjectId object, const std::string& node) {
    if (Result<> has_model = check_model(scene, object); !has_model) return has_model;
    if (node.empty() || find_node(playing_of(scene, object).model(), node)) return {};
    return fail("unknown-node", fmt::format("The model of \"{}\" has no node \"{}\".", scene.id(object), node));
}

Result<> check_clip(const Scene& scene, ObjectId object, const std::string& clip) {
    const Playing playing = playing_of(scene, object);
    if (clip.empty() || playing.blend(clip) != nullptr || find_animation(playing.model(), clip) != nullptr) return {};
    std::vector<std::string_view> known;
    for (const Model::Animation& animation : playing.model().animations) known.emplace_back(animation.name);
    return fail("unknown-animation",
                fmt::format("The model of \"{}\" has no animation \"{}\". It has {}.", scene.id(object), clip,
                            known.empty() ? "none" : fmt::format("{}", fmt::join(known, ", "))));
}

/// A copy of what an object plays, to change and then store.
struct ClipDraft {
    ModelInstance instance;
    Animator animator;

    ClipDraft(const Scene& scene, ObjectId object) : instance(*scene.get<ModelInstance>(object)) {
        if (const auto* held = scene.get<Animator>(object)) animator = *held;
    }

    Playing playing() const { return {instance, &animator}; }

    /// The tracks on a part, the newest last.
    std::vector<AnimationTrack> stack(const std::string& part) const {
        std::vector<AnimationTrack> tracks = part.empty() ? animator.earlier : animator.layers;
        if (part.empty())
            tracks.push_back(playing().own_track());
        else
            std::erase_if(tracks, [&](const AnimationTrack& track) { return track.part != part; });
        return tracks;
    }

    /// Drops the tracks that no longer show.
    void set_stack(const std::string& part, std::vector<AnimationTrack> tracks, double time) {
        if (tracks.empty()) return;
        std::size_t first = tracks.size() - 1;
        while (first > 0 && faded_in(tracks[first].playhead, time) < 1) --first;
        if (tracks.size() - first > most_fading_tracks) tracks[++first].playhead.fade = 0;
        tracks.erase(tracks.begin(), tracks.begin() + static_cast<std::ptrdiff_t>(first));
        if (!part.empty()) return set_layers(part, tracks);
        instance.animation = tracks.back().clip;
        instance.speed = tracks.back().speed;
        instance.loop = tracks.back().loop;
        animator.playhead = tracks.back().playhead;
        animator.earlier.assign(tracks.begin(), tracks.end() - 1);
    }

    void set_layers(const std::string& part, const std::vector<AnimationTrack>& tracks) {
        std::vector<AnimationTrack>& layers = animator.layers;
        const auto place = std::ranges::find(layers, part, &AnimationTrack::part) - layers.begin();
        std::erase_if(layers, [&](const AnimationTrack& track) { return track.part == part; });
        if (tracks.size() == 1 && tracks.front().clip.empty()) return;
        layers.insert(layers.begin() + place, tracks.begin(), tracks.end());
    }

    Result<> store(Scene& scene, ObjectId object) const {
        if (Result<> usable = check_fields(*find_record(detail::component_type<ModelInstance>()), &instance); !usable)
            return usable;
        const auto* held = scene.get<Animator>(object);
        if (animator != (held != nullptr ? *held : Animator{}))
            if (Result<> set = scene.set(object, animator); !set) return set;
        return instance == *scene.get<ModelInstance>(object) ? Result<>() : scene.set(object, instance);
    }
};

using StackEdit = std::function<void(std::vector<AnimationTrack>& tracks, const Playing& playing)>;

Result<> edit_stack(Scene& scene, ObjectId object, const std::string& part, const StackEdit& edit) {
    if (Result<> known = check_node(scene, object, part); !known) return known;
    ClipDraft draft(scene, object);
    std::vector<AnimationTrack> tracks = draft.stack(part);
    edit(tracks, draft.playing());
    draft.set_stack(part, std::move(tracks), scene.time());
    return draft.store(scene, object);
}

/// Counts a track's time from now on, so that its pace can change without moving it.
void settle(AnimationTrack& track, const Playing& playing, double time) {
    track.playhead.offset = playing.offset_of(track, time);
    track.playhead.since = time;
}

Result<> check_fade(double fade) {
    if (fade >= 0 && fade <= largest_number) return {};
    return fail("bad-value", "A fade must be a number of seconds, from 0 up.");
}

Playhead playhead_of(const ClipDraft& after, const AnimationTrack& track, const ClipDraft& before,
                     const AnimationTrack& old, double time) {
    const Playhead& head = track.playhead;
    if (head.since != old.playhead.since) return head;
    if (head.offset != old.playhead.offset) return {time, head.offset, head.paused, head.began, head.fade};
    if (track.clip != old.clip)
        return {.since = time, .offset = track.speed < 0 ? after.playing().length_of(track.clip) : 0, .began = time};
    const AnimationBlend* blend = after.playing().blend(track.clip);
    const AnimationBlend* old_blend = before.playing().blend(track.clip);
    const bool has_same_blend = blend != nullptr && old_blend != nullptr ? *blend == *old_blend : blend == old_blend;
    const bool has_same_pace = track.speed == old.speed && track.loop == old.loop && head.paused == old.playhead.paused;
    if (has_same_blend && has_same_pace) return head;
    return {time, before.playing().offset_of(old, time), head.paused, head.began, head.fade};
}

/// Mends what an edit has made of the blends and the playheads.
void carry_on(ClipDraft& after, const ClipDraft& before, double time) {
    for (AnimationBlend& blend : after.animator.blends) {
        const AnimationBlend* old = before.playing().blend(blend.name);
        if (old == nullptr || (blend.value == old->value && blend.ease == old->ease)) continue;
        blend.from = blend_value(*old, time);
        blend.since = time;
    }
    const auto mend_all = [&](std::vector<AnimationTrack>& tracks, const std::vector<AnimationTrack>& old) {
        if (tracks.size() != old.size()) return;
        for (std::size_t index = 0; index < tracks.size(); ++index)
            tracks[index].playhead = playhead_of(after, tracks[index], before, old[index], time);
    };
    mend_all(after.animator.earlier, before.animator.earlier);
    mend_all(after.animator.layers, before.animator.layers);
    after.animator.playhead =
        playhead_of(after, after.playing().own_track(), before, before.playing().own_track(), time);
}

/// The newest track of each part.
std::vector<AnimationTrack> top_tracks(const Playing& playing) {
    std::vector<AnimationTrack> tops{playing.own_track()};
    if (playing.animator == nullptr) return tops;
    const std::vector<AnimationTrack>& layers = playing.animator->layers;
    for (std::size_t index = 0; index < layers.size(); ++index)
        if (index + 1 == layers.size() || layers[index + 1].part != layers[index].part) tops.push_back(layers[index]);
    return tops;
}

} // namespace

Result<> play_clip(Scene& scene, ObjectId object, const std::string& clip, const ClipOptions& options) {
    if (Result<> known = check_model(scene, object).and_then([&] { return check_clip(scene, object, clip); }); !known)
        return known;
    if (Result<> usable = check_fade(options.fade); !usable) return usable;
    const double now = scene.time();
    return edit_stack(scene, object, options.part, [&](std::vector<AnimationTrack>& tracks, const Playing& playing) {
        const double offset = options.speed < 0 ? playing.length_of(clip) : 0;
        tracks.push_back({.clip = clip,
                          .part = options.part,
                          .weight = options.weight,
                          .speed = options.speed,
                          .loop = options.loop,
                          .playhead = {.since = now, .offset = offset, .began = now, .fade = options.fade}});
    });
}

Result<> pause_clip(Scene& scene, ObjectId object, bool paused, const std::string& part) {
    return edit_stack(scene, object, part, [&](std::vector<AnimationTrack>& tracks, const Playing& playing) {
        for (AnimationTrack& track : tracks) {
            if (track.playhead.paused == paused) continue;
            settle(track, playing, scene.time());
            track.playhead.paused = paused;
        }
    });
}

Result<> set_clip_speed(Scene& scene, ObjectId object, double speed, const std::string& part) {
    return edit_stack(scene, object, part, [&](std::vector<AnimationTrack>& tracks, const Playing& playing) {
        if (tracks.empty() || tracks.back().speed == speed) return;
        settle(tracks.back(), playing, scene.time());
        tracks.back().speed = speed;
    });
}

Result<> seek_clip(Scene& scene, ObjectId object, double offset, double fade, const std::string& part) {
    if (Result<> usable = check_fade(fade); !usable) return usable;
    return edit_stack(scene, object, part, [&](std::vector<AnimationTrack>& tracks, const Playing& /*playing*/) {
        if (tracks.empty()) return;
        AnimationTrack sought = tracks.back();
        sought.playhead = {scene.time(), offset, sought.playhead.paused, scene.time(), fade};
        tracks.push_back(std::move(sought));
    });
}

Result<> set_blend(Scene& scene, ObjectId object, const std::string& blend, double value) {
    if (Result<> has_model = check_model(scene, object); !has_model) return has_model;
    const ClipDraft before(scene, object);
    ClipDraft after = before;
    const auto found = std::ranges::find(after.animator.blends, blend, &AnimationBlend::name);
    if (found == after.animator.blends.end())
        return fail("unknown-animation",
                    fmt::format("The animator of \"{}\" has no blend \"{}\".", scene.id(object), blend));
    found->value = value;
    carry_on(after, before, scene.time());
    return after.store(scene, object);
}

Result<> keep_playing(Scene& scene, ObjectId object, const std::function<Result<>()>& edit) {
    const bool had_model = check_model(scene, object).has_value();
    std::optional<ClipDraft> before;
    if (had_model) before.emplace(scene, object);
    if (Result<> edited = edit(); !edited || !check_model(scene, object)) return edited;
    ClipDraft after(scene, object);
    if (!before) {
        before = after;
        before->instance.animation.clear();
    }
    carry_on(after, *before, scene.time());
    return after.store(scene, object);
}

std::optional<ClipState> clip_state(const Scene& scene, ObjectId object, const std::string& part) {
    if (!check_model(scene, object)) return std::nullopt;
    const Playing playing = playing_of(scene, object);
    for (const AnimationTrack& track : top_tracks(playing)) {
        if (track.part != part || track.clip.empty()) continue;
        return ClipState{.clip = track.clip,
                         .offset = playing.offset_of(track, scene.time()),
                         .length = playing.length_of(track.clip),
                         .speed = track.speed,
                         .paused = track.playhead.paused,
                         .finished = playing.has_finished(track, scene.time())};
    }
    return std::nullopt;
}

std::vector<std::string> clips_finished(const Scene& scene, ObjectId object, double since) {
    std::vector<std::string> clips;
    if (!is_animated(scene, object)) return clips;
    const Playing playing = playing_of(scene, object);
    for (const AnimationTrack& track : top_tracks(playing)) {
        const double began = track.playhead.began;
        if (began >= scene.time() || !playing.has_finished(track, scene.time())) continue;
        if (began >= since || !playing.has_finished(track, std::max(since, track.playhead.since)))
            clips.push_back(track.clip);
    }
    return clips;
}

Result<Pose> bone_pose(const Scene& scene, ObjectId object, const std::string& node) {
    if (Result<> known = check_node(scene, object, node); !known) return fail(known.error());
    Pose pose = scene.pose(object);
    if (const std::optional<std::size_t> index = find_node(playing_of(scene, object).model(), node))
        pose.space_from_local *= pose_of_model(scene, object, scene.time()).model_from_node[*index];
    return pose;
}

} // namespace fold
