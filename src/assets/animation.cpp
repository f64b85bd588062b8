#include "assets/animation.hpp"

#include <algorithm>
#include <cmath>

namespace fold {
namespace {

using Channel = Model::Channel;

dquat to_rotation(std::span<const float> xyzw) {
    return glm::normalize(dquat(xyzw[3], xyzw[0], xyzw[1], xyzw[2]));
}

/// The channel's numbers at an instant. It holds its first and last keys.
std::vector<float> sample(const Channel& channel, double seconds) {
    const std::vector<float>& times = channel.times;
    const bool cubic = channel.interpolation == Channel::Interpolation::cubic;
    const std::size_t width = channel.values.size() / times.size() / (cubic ? 3 : 1);
    // A cubic key is its incoming slope, its value and its outgoing slope.
    const auto key = [&](std::size_t index, std::size_t part = 1) {
        return std::span(channel.values).subspan((cubic ? 3 * index + part : index) * width, width);
    };
    const auto next = static_cast<std::size_t>(
        std::upper_bound(times.begin(), times.end(), static_cast<float>(seconds)) - times.begin());
    const auto from = key(std::max<std::size_t>(next, 1) - 1);
    std::vector<float> value(from.begin(), from.end());
    if (next == 0 || next == times.size() || channel.interpolation == Channel::Interpolation::step) return value;

    const auto to = key(next);
    const double span = double{times[next]} - times[next - 1];
    const double t = (seconds - times[next - 1]) / span;
    if (!cubic && channel.target == Channel::Target::rotation) {
        const quat turned(glm::slerp(to_rotation(from), to_rotation(to), t));
        return {turned.x, turned.y, turned.z, turned.w};
    }
    for (std::size_t i = 0; i < width; ++i) {
        const double slopes = cubic ? span * t * (1 - t) * ((1 - t) * key(next - 1, 2)[i] - t * key(next, 0)[i]) : 0;
        value[i] = static_cast<float>(glm::mix<double>(from[i], to[i], cubic ? t * t * (3 - 2 * t) : t) + slopes);
    }
    return value;
}

vec3 unit_or(const vec3& vector, const vec3& otherwise) {
    const float length = glm::length(vector);
    return length > 0 && std::isfinite(length) ? vector / length : otherwise;
}

void move_vertex(Vertex& vertex, const mat4& model_from_mesh) {
    const mat3 axes(model_from_mesh);
    const mat3 cofactors(glm::cross(axes[1], axes[2]), glm::cross(axes[2], axes[0]), glm::cross(axes[0], axes[1]));
    const float sign = glm::dot(axes[0], cofactors[0]) < 0 ? -1 : 1;
    vertex.position = vec3(model_from_mesh * vec4(vertex.position, 1));
    vertex.normal = unit_or(cofactors * vertex.normal * sign, {0, 0, 1});
    vertex.tangent = vec4(unit_or(axes * vec3(vertex.tangent), {1, 0, 0}), vertex.tangent.w * sign);
}

} // namespace

const Model::Animation* find_animation(const Model& model, std::string_view name) {
    for (const Model::Animation& animation : model.animations)
        if (animation.name == name) return &animation;
    return nullptr;
}

ModelPose pose_model(const Model& model, const Model::Animation* animation, double seconds, bool loop) {
    ModelPose pose;
    std::vector<Transform> transforms;
    for (const Model::Node& node : model.nodes) {
        transforms.push_back(node.transform);
        pose.weights.push_back(node.weights);
    }
    if (animation != nullptr) {
        if (loop && animation->seconds > 0) seconds -= std::floor(seconds / animation->seconds) * animation->seconds;
        for (const Channel& channel : animation->channels) {
            std::vector<float> value = sample(channel, seconds);
            Transform& transform = transforms[channel.node];
            switch (channel.target) {
            case Channel::Target::position: transform.position = {value[0], value[1], value[2]}; break;
            case Channel::Target::rotation: transform.rotation = to_rotation(value); break;
            case Channel::Target::scale: transform.scale = {value[0], value[1], value[2]}; break;
            case Channel::Target::weights: pose.weights[channel.node] = std::move(value); break;
            }
        }
    }
    std::vector<bool> moved(model.nodes.size());
    for (std::size_t index = 0; index < model.nodes.size(); ++index) {
        const Model::Node& node = model.nodes[index];
        const auto parent = static_cast<std::size_t>(node.parent);
        moved[index] = transforms[index] != node.transform || (node.parent >= 0 && moved[parent]);
        if (!moved[index])
            pose.model_from_node.push_back(node.model_from_node);
        else
            pose.model_from_node.push_back((node.parent < 0 ? dmat4(1) : pose.model_from_node[parent]) *
                                           to_matrix(transforms[index]));
    }
    return pose;
}

bool deforms(const Model::Part& part) {
    return part.skin >= 0 || !part.mesh->targets.empty();
}

std::vector<Vertex> deform(const Model& model, const Model::Part& part, const ModelPose& pose) {
    const Mesh& mesh = *part.mesh;
    std::vector<Vertex> vertices = mesh.vertices;
    const std::vector<float>& weights = pose.weights[part.node];
    for (std::size_t index = 0; index < std::min(weights.size(), mesh.targets.size()); ++index) {
        const float weight = weights[index];
        if (weight == 0) continue;
        const MorphTarget& target = mesh.targets[index];
        for (std::size_t i = 0; i < target.positions.size(); ++i) vertices[i].position += target.positions[i] * weight;
        for (std::size_t i = 0; i < target.normals.size(); ++i) vertices[i].normal += target.normals[i] * weight;
    }
    if (part.skin < 0) {
        const mat4 model_from_mesh(pose.model_from_node[part.node]);
        for (Vertex& vertex : vertices) move_vertex(vertex, model_from_mesh);
        return vertices;
    }

    const Model::Skin& skin = model.skins[static_cast<std::size_t>(part.skin)];
    std::vector<mat4> model_from_mesh_by_joint;
    for (std::size_t joint = 0; joint < skin.joints.size(); ++joint)
        model_from_mesh_by_joint.emplace_back(pose.model_from_node[skin.joints[joint]] *
                                              dmat4(skin.joint_from_mesh[joint]));
    for (std::size_t index = 0; index < vertices.size(); ++index) {
        const Influence& influence = mesh.influences[index];
        mat4 model_from_mesh(0);
        for (int i = 0; i < 4; ++i)
            model_from_mesh +=
                model_from_mesh_by_joint[influence.joints[static_cast<std::size_t>(i)]] * influence.weights[i];
        move_vertex(vertices[index], model_from_mesh);
    }
    return vertices;
}

Bounds bounds_at_rest(const Model& model) {
    const ModelPose rest = pose_model(model, nullptr, 0, false);
    Bounds bounds;
    for (const Model::Part& part : model.parts) {
        if (!deforms(part))
            bounds.add(transform_bounds(model.nodes[part.node].model_from_node, part.mesh->bounds));
        else
            for (const Vertex& vertex : deform(model, part, rest)) bounds.add(dvec3(vertex.position));
    }
    return bounds;
}

} // namespace fold
