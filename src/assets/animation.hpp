#pragma once

#include <foldspace/assets/model.hpp>

#include <optional>
#include <string_view>

namespace fold {

/// A model's nodes at one instant.
struct ModelPose {
    std::vector<dmat4> model_from_node;
    std::vector<std::vector<float>> weights; ///< Of each node's morph targets.
};

/// The same, with each node relative to its parent. Poses are mixed in this form.
struct LocalPose {
    std::vector<Transform> transforms;
    std::vector<std::vector<float>> weights;
};

/// These reuse the memory of the pose that they fill.
void rest_pose(const Model& model, LocalPose& into);
void compose_pose(const Model& model, const LocalPose& local, ModelPose& into);
/// Sets what the animation moves, and leaves the rest. It holds its ends. A null one does nothing.
void apply_clip(const Model::Animation* animation, double seconds, LocalPose& onto);
/// Moves a pose a share of the way to another: at every node, or at those that are marked.
void mix_poses(LocalPose& pose, const LocalPose& toward, double share, std::span<const std::uint8_t> marked = {});
/// Marks the first node of that name and its descendants, or with no name every node.
void mark_subtree(const Model& model, std::string_view name, std::vector<std::uint8_t>& marked);

std::optional<std::size_t> find_node(const Model& model, std::string_view name);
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
