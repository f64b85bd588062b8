#include "scene/posing.hpp"

#include "scene/state.hpp"

#include <algorithm>
#include <cmath>

namespace fold {
namespace {

/// The two clips of a blend on either side of a value. Either may be null.
struct BlendedPair {
    const Model::Animation* below = nullptr;
    const Model::Animation* above = nullptr;
    double share = 0; ///< Of the one above.
};

BlendedPair pair_at(const Model& model, const AnimationBlend& blend, double value) {
    const BlendPoint* below = nullptr;
    const BlendPoint* above = nullptr;
    for (const BlendPoint& point : blend.clips) {
        if (point.at <= value && (below == nullptr || point.at > below->at)) below = &point;
        if (point.at > value && (above == nullptr || point.at < above->at)) above = &point;
    }
    if (below == nullptr && above == nullptr) return {};
    if (below == nullptr || above == nullptr) return {find_animation(model, (below != nullptr ? below : above)->clip)};
    return {find_animation(model, below->clip), find_animation(model, above->clip),
            (value - below->at) / (above->at - below->at)};
}

double cycles_a_second(const Model::Animation* clip) {
    return clip != nullptr && clip->seconds > 0 ? 1 / clip->seconds : 0;
}

/// The first time after `time` at which a blend's value starts or stops easing, or passes one of its clips.
double next_corner(const AnimationBlend& blend, double time) {
    if (!blend.from || time >= blend.since + blend.ease) return infinity;
    if (time < blend.since) return blend.since;
    double next = blend.since + blend.ease;
    for (const BlendPoint& point : blend.clips) {
        const double passes = blend.since + blend.ease * (point.at - *blend.from) / (blend.value - *blend.from);
        if (passes > time && passes < next) next = passes;
    }
    return next;
}

/// Between two corners the rate is linear in time, so its value half-way is its mean.
double cycles_between(const Model& model, const AnimationBlend& blend, double start, double end) {
    if (end < start) return -cycles_between(model, blend, end, start);
    double cycles = 0;
    for (double time = start; time < end;) {
        const double next = std::min(next_corner(blend, time), end);
        const BlendedPair pair = pair_at(model, blend, blend_value(blend, (time + next) / 2));
        cycles += std::lerp(cycles_a_second(pair.below), cycles_a_second(pair.above), pair.share) * (next - time);
        time = next;
    }
    return cycles;
}

double unbounded_offset(const Playing& playing, const AnimationTrack& track, double time) {
    const Playhead& playhead = track.playhead;
    if (playhead.paused) return playhead.offset;
    const AnimationBlend* blend = playing.blend(track.clip);
    const double elapsed =
        blend != nullptr ? cycles_between(playing.model(), *blend, playhead.since, time) : time - playhead.since;
    return playhead.offset + elapsed * track.speed;
}

/// Lays tracks over one another. Each thread keeps one, so that posing allocates nothing.
class PoseMixer {
public:
    const LocalPose& mix(const Playing& playing, double time) {
        playing_ = &playing;
        time_ = time;
        const AnimationTrack own = playing.own_track();
        rest_pose(playing.model(), pose_);
        stack_.clear();
        if (playing.animator != nullptr)
            for (const AnimationTrack& track : playing.animator->earlier) stack_.push_back(&track);
        stack_.push_back(&own);
        lay_stack({});
        if (playing.animator != nullptr) lay_layers(playing.animator->layers);
        return pose_;
    }

private:
    /// Neighbours on one part are a stack, in which each takes over from the one before.
    void lay_layers(std::span<const AnimationTrack> layers) {
        for (std::size_t next = 0; next < layers.size();) {
            const std::string& part = layers[next].part;
            stack_.clear();
            for (; next < layers.size() && layers[next].part == part; ++next) stack_.push_back(&layers[next]);
            lay_stack(part);
        }
    }

    void lay_stack(const std::string& part) {
        std::size_t first = stack_.size() - 1;
        while (first > 0 && faded_in(stack_[first]->playhead, time_) < 1) --first;
        const AnimationTrack& top = *stack_.back();
        if (part.empty() && top.weight == 1 && faded_in(top.playhead, time_) == 1) return apply(top, pose_);

        mark_subtree(playing_->model(), part, in_part_);
        under_ = pose_;
        for (const AnimationTrack* track : std::span(stack_).subspan(first)) {
            alone_ = under_;
            apply(*track, alone_);
            if (track->weight < 1) mix_poses(alone_, under_, 1 - track->weight, in_part_);
            mix_poses(pose_, alone_, faded_in(track->playhead, time_), in_part_);
        }
    }

    void apply(const AnimationTrack& track, LocalPose& onto) {
        if (track.clip.empty()) return;
        const double offset = playing_->offset_of(track, time_);
        const AnimationBlend* blend = playing_->blend(track.clip);
        if (blend == nullptr) return apply_clip(find_animation(playing_->model(), track.clip), offset, onto);

        const BlendedPair pair = pair_at(playing_->model(), *blend, blend_value(*blend, time_));
        const auto apply_in_step = [&](const Model::Animation* clip, LocalPose& pose) {
            if (clip != nullptr) apply_clip(clip, offset * clip->seconds, pose);
        };
        if (pair.share == 0) return apply_in_step(pair.below, onto);
        above_ = onto;
        apply_in_step(pair.below, onto);
        apply_in_step(pair.above, above_);
        mix_poses(onto, above_, pair.share);
    }

    const Playing* playing_ = nullptr;
    double time_ = 0;
    std::vector<const AnimationTrack*> stack_;
    std::vector<std::uint8_t> in_part_;
    LocalPose pose_;
    LocalPose under_;
    LocalPose alone_;
    LocalPose above_;
};

} // namespace

double faded_in(const Playhead& playhead, double time) {
    return playhead.fade > 0 ? glm::smoothstep(0.0, 1.0, (time - playhead.began) / playhead.fade) : 1;
}

double blend_value(const AnimationBlend& blend, double time) {
    if (!blend.from || time >= blend.since + blend.ease) return blend.value;
    if (time <= blend.since) return *blend.from;
    return std::lerp(*blend.from, blend.value, (time - blend.since) / blend.ease);
}

const AnimationBlend* Playing::blend(std::string_view name) const {
    if (animator == nullptr || name.empty()) return nullptr;
    const auto found = std::ranges::find(animator->blends, name, &AnimationBlend::name);
    return found != animator->blends.end() ? &*found : nullptr;
}

AnimationTrack Playing::own_track() const {
    return {.clip = instance.animation,
            .speed = instance.speed,
            .loop = instance.loop,
            .playhead = animator != nullptr ? animator->playhead : Playhead{}};
}

double Playing::length_of(std::string_view clip) const {
    if (blend(clip) != nullptr) return 1;
    const Model::Animation* animation = find_animation(model(), clip);
    return animation != nullptr ? animation->seconds : 0;
}

double Playing::offset_of(const AnimationTrack& track, double time) const {
    const double length = length_of(track.clip);
    if (!(length > 0)) return 0;
    const double offset = unbounded_offset(*this, track, time);
    return std::clamp(track.loop ? offset - std::floor(offset / length) * length : offset, 0.0, length);
}

bool Playing::has_finished(const AnimationTrack& track, double time) const {
    if (track.loop || track.clip.empty()) return false;
    const double offset = unbounded_offset(*this, track, time);
    return track.speed < 0 ? offset <= 0 : offset >= length_of(track.clip);
}

void Playing::pose(double time, ModelPose& into) const {
    thread_local PoseMixer mixer;
    compose_pose(model(), mixer.mix(*this, time), into);
}

bool is_animated(const Scene& scene, ObjectId object) {
    const auto* instance = scene.get<ModelInstance>(object);
    if (instance == nullptr || !instance->model) return false;
    const auto* animator = scene.get<Animator>(object);
    return !instance->animation.empty() ||
           (animator != nullptr && !(animator->layers.empty() && animator->earlier.empty()));
}

Playing playing_of(const Scene& scene, ObjectId object) {
    return {*scene.get<ModelInstance>(object), scene.get<Animator>(object)};
}

ModelPose pose_of_model(const Scene& scene, ObjectId object, double time) {
    ModelPose pose;
    playing_of(scene, object).pose(time, pose);
    return pose;
}

dmat4 parent_from_bone(const Scene& scene, ObjectId object) {
    const auto* bone = static_cast<const Bone*>(scene.state().bones->find(object.row));
    if (bone == nullptr) return dmat4(1);
    const ObjectId parent = scene.parent(object);
    if (!parent || scene.state().spaces->has(parent.row)) return dmat4(1);
    const auto* instance = scene.get<ModelInstance>(parent);
    const std::optional<std::size_t> node =
        instance != nullptr && instance->model ? find_node(*instance->model, bone->name) : std::nullopt;
    if (!node) return dmat4(1);
    thread_local ModelPose pose;
    playing_of(scene, parent).pose(scene.time(), pose);
    return pose.model_from_node[*node];
}

} // namespace fold
