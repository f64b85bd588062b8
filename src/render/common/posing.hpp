#pragma once

#include "assets/animation.hpp"

#include <foldspace/scene/components.hpp>

#include <cassert>

namespace fold::render {

/// The nodes of an object's model, which must not be null, at a time of the scene.
inline ModelPose pose_at(const ModelInstance& instance, double time) {
    assert(instance.model);
    const Model& model = *instance.model;
    const Model::Animation* animation =
        instance.animation.empty() ? nullptr : find_animation(model, instance.animation);
    return pose_model(model, animation, time * instance.speed, instance.loop);
}

} // namespace fold::render
