#include "assets/animation.hpp"

#include <algorithm>
#include <cmath>

namespace fold {
namespace {

using Channel = Model::Channel;

dquat to_rotation(std::span<const float> xyzw) {
    const dquat rotation(xyzw[3], xyzw[0], xyzw[1], xyzw[2]);
    const double square = glm::dot(rotation, rotation);
    // Most keys are units but for rounding, which one step of Newton's method removes with no root.
    constexpr double rounding = 1e-6;
    return std::abs(square - 1) < rounding ? rotation * ((3 - square) / 2) : glm::normalize(rotation);
}

/// Closer than this, four terms of the series below are within a millionth of the arc.
constexpr double series_cosine = 0.9;

/// `sin(share * angle) / sin(angle)`, as a series in the angle's cosine. A crowd spends most of its time here.
double arc_weight(double share, double cosine) {
    const auto term = [&](double order, double rest) {
        return 1 + (share * share - order * order) * ((cosine - 1) * (1 / (order * (2 * order + 1)))) * rest;
    };
    return share * term(1, term(2, term(3, term(4, 1))));
}

/// Along the shorter arc. Both must be units.
dquat mix_rotations(const dquat& from, const dquat& to, double share) {
    const double cosine = glm::dot(from, to);
    const double nearness = std::abs(cosine);
    if (nearness < series_cosine) return glm::slerp(from, to, share);
    return from * arc_weight(1 - share, nearness) + to * std::copysign(arc_weight(share, nearness), cosine);
}

/// An instant among a channel's keys. Outside them it holds the first or the last.
struct KeySpan {
    std::size_t from = 0;
    double share = 0; ///< Of the way to the next key.
    double seconds = 0;
};

/// `next` is a guess at the first key after the instant, and is corrected. Most channels of a clip have the same times.
KeySpan find_keys(const Channel& channel, double seconds, std::size_t& next) {
    const std::vector<float>& times = channel.times;
    const auto instant = static_cast<float>(seconds);
    if (next == 0 || next >= times.size() || instant < times[next - 1] || instant >= times[next])
        next = static_cast<std::size_t>(std::ranges::upper_bound(times, instant) - times.begin());
    if (next == 0) return {};
    if (next == times.size() || channel.interpolation == Channel::Interpolation::step) return {next - 1};
    const double span = double{times[next]} - times[next - 1];
    return {next - 1, (seconds - times[next - 1]) / span, span};
}

/// Writes the channel's numbers, each mixed by itself.
void sample(const Channel& channel, const KeySpan& keys, std::span<float> value) {
    const bool cubic = channel.interpolation == Channel::Interpolation::cubic;
    const std::size_t width = value.size();
    // A cubic key is its incoming slope, its value and its outgoing slope.
    const auto key = [&](std::size_t index, std::size_t part = 1) {
        return std::span(channel.values).subspan((cubic ? 3 * index + part : index) * width, width);
    };
    const auto from = key(keys.from);
    if (keys.share == 0) {
        std::ranges::copy(from, value.begin());
        return;
    }

    const auto to = key(keys.from + 1);
    const double t = keys.share;
    for (std::size_t i = 0; i < width; ++i) {
        const double slopes =
            cubic ? keys.seconds * t * (1 - t) * ((1 - t) * key(keys.from, 2)[i] - t * key(keys.from + 1, 0)[i]) : 0;
        value[i] = static_cast<float>(glm::mix<double>(from[i], to[i], cubic ? t * t * (3 - 2 * t) : t) + slopes);
    }
}

dvec3 sample_vector(const Channel& channel, const KeySpan& keys) {
    std::array<float, 3> value{};
    sample(channel, keys, value);
    return {value[0], value[1], value[2]};
}

dquat sample_rotation(const Channel& channel, const KeySpan& keys) {
    if (channel.interpolation == Channel::Interpolation::linear && keys.share != 0) {
        const auto both = std::span(channel.values).subspan(4 * keys.from, 8);
        return mix_rotations(to_rotation(both.first(4)), to_rotation(both.last(4)), keys.share);
    }
    std::array<float, 4> value{};
    sample(channel, keys, value);
    return to_rotation(value);
}

void sample_weights(const Channel& channel, const KeySpan& keys, std::vector<float>& weights) {
    const bool cubic = channel.interpolation == Channel::Interpolation::cubic;
    weights.resize(channel.values.size() / channel.times.size() / (cubic ? 3 : 1));
    sample(channel, keys, weights);
}

/// The same as a product with `to_matrix`, at a third of the cost.
dmat4 placed_under(const dmat4& model_from_parent, const Transform& transform) {
    const dmat3 axes(model_from_parent);
    const dmat3 turn = glm::mat3_cast(transform.rotation);
    return {dvec4(axes * (turn[0] * transform.scale.x), 0), dvec4(axes * (turn[1] * transform.scale.y), 0),
            dvec4(axes * (turn[2] * transform.scale.z), 0), dvec4(axes * transform.position, 0) + model_from_parent[3]};
}

template <class Value>
void add_offsets(std::vector<Vertex>& vertices, Value Vertex::*member, const std::vector<Value>& offsets,
                 float weight) {
    for (std::size_t index = 0; index < offsets.size(); ++index) vertices[index].*member += offsets[index] * weight;
}

void morph(std::vector<Vertex>& vertices, const MorphTarget& target, float weight) {
    add_offsets(vertices, &Vertex::position, target.positions, weight);
    add_offsets(vertices, &Vertex::normal, target.normals, weight);
    add_offsets(vertices, &Vertex::uv0, target.uv0, weight);
    add_offsets(vertices, &Vertex::uv1, target.uv1, weight);
    add_offsets(vertices, &Vertex::color, target.colors, weight);
    for (std::size_t index = 0; index < target.tangents.size(); ++index)
        vertices[index].tangent += vec4(target.tangents[index] * weight, 0);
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

std::optional<std::size_t> find_node(const Model& model, std::string_view name) {
    const auto found = std::ranges::find(model.nodes, name, &Model::Node::name);
    if (name.empty() || found == model.nodes.end()) return std::nullopt;
    return found - model.nodes.begin();
}

void mark_subtree(const Model& model, std::string_view name, std::vector<std::uint8_t>& marked) {
    marked.assign(model.nodes.size(), name.empty() ? 1 : 0);
    const std::optional<std::size_t> top = find_node(model, name);
    if (!top) return;
    marked[*top] = 1;
    for (std::size_t index = *top + 1; index < marked.size(); ++index)
        if (const int parent = model.nodes[index].parent; parent >= 0)
            marked[index] = marked[static_cast<std::size_t>(parent)];
}

void rest_pose(const Model& model, LocalPose& into) {
    into.transforms.resize(model.nodes.size());
    into.weights.resize(model.nodes.size());
    for (std::size_t index = 0; index < model.nodes.size(); ++index) {
        into.transforms[index] = model.nodes[index].transform;
        if (!into.weights[index].empty() || !model.nodes[index].weights.empty())
            into.weights[index] = model.nodes[index].weights;
    }
}

[[gnu::flatten]] void apply_clip(const Model::Animation* animation, double seconds, LocalPose& onto) {
    if (animation == nullptr) return;
    std::size_t next_key = 0;
    for (const Channel& channel : animation->channels) {
        const KeySpan keys = find_keys(channel, seconds, next_key);
        Transform& transform = onto.transforms[channel.node];
        switch (channel.target) {
        case Channel::Target::position: transform.position = sample_vector(channel, keys); break;
        case Channel::Target::rotation: transform.rotation = sample_rotation(channel, keys); break;
        case Channel::Target::scale: transform.scale = sample_vector(channel, keys); break;
        case Channel::Target::weights: sample_weights(channel, keys, onto.weights[channel.node]); break;
        }
    }
}

[[gnu::flatten]] void mix_poses(LocalPose& pose, const LocalPose& toward, double share,
                                std::span<const std::uint8_t> marked) {
    if (share == 0) return;
    for (std::size_t index = 0; index < pose.transforms.size(); ++index) {
        if (!marked.empty() && marked[index] == 0) continue;
        Transform& own = pose.transforms[index];
        if (const Transform& other = toward.transforms[index]; share == 1)
            own = other;
        else if (own != other)
            own = {glm::mix(own.position, other.position, share), mix_rotations(own.rotation, other.rotation, share),
                   glm::mix(own.scale, other.scale, share)};
        std::vector<float>& weights = pose.weights[index];
        const std::vector<float>& others = toward.weights[index];
        weights.resize(std::max(weights.size(), others.size()));
        for (std::size_t target = 0; target < weights.size(); ++target)
            weights[target] =
                std::lerp(weights[target], target < others.size() ? others[target] : 0, static_cast<float>(share));
    }
}

[[gnu::flatten]] void compose_pose(const Model& model, const LocalPose& local, ModelPose& into) {
    into.weights = local.weights;
    into.model_from_node.resize(model.nodes.size());
    for (std::size_t index = 0; index < model.nodes.size(); ++index) {
        const Model::Node& node = model.nodes[index];
        const auto parent = static_cast<std::size_t>(node.parent);
        const Transform& transform = local.transforms[index];
        // A node at rest keeps the file's own matrix, which may have shear.
        const bool rests = transform == node.transform &&
                           (node.parent < 0 || into.model_from_node[parent] == model.nodes[parent].model_from_node);
        if (rests)
            into.model_from_node[index] = node.model_from_node;
        else
            into.model_from_node[index] =
                node.parent < 0 ? to_matrix(transform) : placed_under(into.model_from_node[parent], transform);
    }
}

ModelPose pose_model(const Model& model, const Model::Animation* animation, double seconds, bool loop) {
    if (animation != nullptr && loop && animation->seconds > 0)
        seconds -= std::floor(seconds / animation->seconds) * animation->seconds;
    LocalPose local;
    rest_pose(model, local);
    apply_clip(animation, seconds, local);
    ModelPose pose;
    compose_pose(model, local, pose);
    return pose;
}

bool deforms(const Model::Part& part) {
    return part.skin >= 0 || !part.mesh->targets.empty();
}

std::vector<Vertex> deform(const Model& model, const Model::Part& part, const ModelPose& pose) {
    const Mesh& mesh = *part.mesh;
    std::vector<Vertex> vertices = mesh.vertices;
    const std::vector<float>& weights = pose.weights[part.node];
    for (std::size_t index = 0; index < std::min(weights.size(), mesh.targets.size()); ++index)
        if (weights[index] != 0) morph(vertices, mesh.targets[index], weights[index]);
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
