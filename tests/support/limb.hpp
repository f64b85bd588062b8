#pragma once

#include <foldspace/scene/components.hpp>

#include <numbers>

namespace fold::test {

inline Model::Channel turns(std::uint32_t node, double seconds, const std::vector<dvec3>& degrees) {
    Model::Channel channel{.node = node, .target = Model::Channel::Target::rotation};
    for (const dvec3& key : degrees) {
        const quat turn(rotation_from_degrees(key));
        channel.times.push_back(static_cast<float>(seconds * static_cast<double>(channel.times.size()) /
                                                   static_cast<double>(degrees.size() - 1)));
        channel.values.insert(channel.values.end(), {turn.x, turn.y, turn.z, turn.w});
    }
    return channel;
}

/// An open tube 2 m long along Z, whose front half follows its second joint. Its morph target changes everything.
inline std::shared_ptr<const Mesh> limb_mesh() {
    constexpr std::uint32_t around = 10;
    constexpr std::uint32_t rings = 13;
    std::vector<Vertex> vertices;
    std::vector<std::uint32_t> indices;
    for (std::uint32_t index = 0; index < around * rings; ++index) {
        const std::uint32_t ring = index / around;
        const float angle = 2 * std::numbers::pi_v<float> * static_cast<float>(index % around) / around;
        const vec3 out(std::cos(angle), std::sin(angle), 0);
        const float z = 1 - 2.0F * static_cast<float>(ring) / (rings - 1);
        vertices.push_back({out * 0.15F + vec3(0, 0, z), out, {0, 0, 1, 1}, {z, out.y}, {out.x, z}, vec4(0.5F)});
        const std::uint32_t beside = ring * around + (index + 1) % around;
        if (ring > 0)
            indices.insert(indices.end(), {index, beside, index - around, beside, beside - around, index - around});
    }
    Mesh mesh = *make_mesh(vertices, indices, Derive::nothing).value();
    MorphTarget& target = mesh.targets.emplace_back();
    for (const Vertex& vertex : mesh.vertices) {
        const float share = glm::smoothstep(0.3F, -0.3F, vertex.position.z);
        mesh.influences.push_back({{0, 1, 0, 0}, {1 - share, share, 0, 0}});
        target.positions.push_back(vertex.normal * 0.2F * share);
        target.normals.emplace_back(0, 0, 0.5F);
        target.tangents.push_back(glm::cross(vertex.normal, vec3(0, 0, 2)));
        target.uv0.emplace_back(0.3F, 0.1F);
        target.uv1.emplace_back(-0.2F, 0.4F);
        target.colors.emplace_back(0.5F, -0.4F, 0, 0);
    }
    return std::make_shared<const Mesh>(std::move(mesh));
}

/// That tube on the nodes "shoulder", "elbow" and "hand", at Z = 1, 0 and −1. "slide" takes the shoulder along X at
/// 1 m/s for 2 s. The other clips end as they begin.
inline std::shared_ptr<const Model> limb(const Material& material = {.specular = 0, .double_sided = true}) {
    const auto node = [](const char* name, int parent, double own_z, double z) {
        return Model::Node{name, parent, {{0, 0, own_z}}, to_matrix({{0, 0, z}})};
    };
    Model model{
        .nodes = {node("shoulder", -1, 1, 1), node("elbow", 0, -1, 0), node("hand", 1, -1, -1), {.weights = {0}}},
        .parts = {{3, limb_mesh(), std::make_shared<Material>(material), 0}},
        .skins = {{{0, 1}, {mat4(to_matrix({{0, 0, -1}})), mat4(1)}}}};
    const Model::Channel swell{
        .node = 3, .target = Model::Channel::Target::weights, .times = {0, 0.5F, 1}, .values = {0, 1, 0}};
    model.animations = {
        {"slide", 2, {{.times = {0, 2}, .values = {0, 0, 1, 2, 0, 1}}}},
        {"bend", 1, {turns(1, 1, {{0, 0, 0}, {60, 0, 0}, {0, 0, 0}}), swell}},
        {"wave",
         0.5,
         {turns(0, 0.5, {{0, 5, 0}, {0, -5, 20}, {0, 5, 0}}), turns(1, 0.5, {{0, 20, 0}, {0, -20, 0}, {0, 20, 0}})}}};
    model.bounds = model.parts[0].mesh->bounds;
    return std::make_shared<const Model>(std::move(model));
}

} // namespace fold::test
