#pragma once

#include "assets/animation.hpp"

#include <foldspace/scene/animation_components.hpp>
#include <foldspace/scene/scene.hpp>

/// A model's pose, which follows from its object's components and a time. Any number of threads may ask at once.
namespace fold {

/// What one object plays. The model must not be null, and the animator may be.
struct Playing {
    const ModelInstance& instance;
    const Animator* animator = nullptr;

    const Model& model() const { return *instance.model; }
    /// Null where it has none of that name.
    const AnimationBlend* blend(std::string_view name) const;
    /// The clip that the `ModelInstance` names.
    AnimationTrack own_track() const;
    /// A clip's seconds, or 1 for a blend.
    double length_of(std::string_view clip) const;
    /// Where a track is at a time of the scene's: within its length, which it repeats or stops at.
    double offset_of(const AnimationTrack& track, double time) const;
    bool has_finished(const AnimationTrack& track, double time) const;
    /// It reuses the memory of `into`.
    void pose(double time, ModelPose& into) const;
};

/// Whether the object has a model that may be away from its rest pose.
bool is_animated(const Scene& scene, ObjectId object);
/// The object must have a model.
Playing playing_of(const Scene& scene, ObjectId object);
ModelPose pose_of_model(const Scene& scene, ObjectId object, double time);

/// How far a track has taken over, from 0 to 1.
double faded_in(const Playhead& playhead, double time);
double blend_value(const AnimationBlend& blend, double time);

/// What an object's own transform is relative to, in its parent's coordinates. Without a `Bone` it is the identity.
dmat4 parent_from_bone(const Scene& scene, ObjectId object);

} // namespace fold
