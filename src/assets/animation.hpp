#pragma once

#include <foldspace/assets/model.hpp>

#include <string_view>

namespace fold {

/// A model's nodes at one instant.
struct ModelPose {
    std::vector<dmat4> model_from_node;
    std::vector<std::vector<float>> weights; ///< Of each node's morph targets.
};

/// Null where the model has none of that name.
const Model::Animation* find_animation(const Model& model, std::string_view name);

/// A null animation gives the rest pose. Outside its length an animation repeats, or with no `loop` holds its ends.
ModelPose pose_model(const Model& model, const Model::Animation* animation, double seconds, bool loop);

/// Whether the part has a skin or morph targets.
bool deforms(const Model::Part& part);

/// The part's vertices after morphing and skinning, in the model's coordinates.
std::vector<Vertex> deform(const Model& model, const Model::Part& part, const ModelPose& pose);

Bounds bounds_at_rest(const Model& model);

} // namespace fold
