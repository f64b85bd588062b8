#include "level/gltf/portal_panes.hpp"

#include "assets/mesh_rays.hpp"

#include <algorithm>

namespace fold {
namespace {

/// Metres by which the corners of a pane that was not quantised may leave its plane.
constexpr double pane_flatness = 1e-3;
constexpr double parallel_cosine = 0.999;

const dmat4& model_from_part(const Model& model, const Model::Part& part) {
    return model.nodes[part.node].model_from_node;
}

/// The most that quantising can have moved a part's vertices along a direction of the model.
double rounding_along(const Model& model, const Model::Part& part, const dvec3& direction) {
    const dvec3 steps = glm::abs(direction * dmat3(model_from_part(model, part))) * part.position_step;
    return (steps.x + steps.y + steps.z) / 2;
}

/// Stored normals may have as few as eight bits, so the first triangle gives the direction and its normal the side.
dvec3 front_of(const Model& model, const Model::Part& part) {
    const Mesh& mesh = *part.mesh;
    const auto corner = [&](std::size_t which) { return dvec3(mesh.vertices[mesh.indices[which]].position); };
    const dvec3 stored(mesh.vertices.front().normal);
    dvec3 normal = glm::cross(corner(1) - corner(0), corner(2) - corner(0));
    const double agreement = glm::dot(glm::normalize(normal), stored);
    const bool is_rounded_copy = part.position_step > 0 && std::abs(agreement) > parallel_cosine;
    normal = is_rounded_copy ? normal * glm::sign(agreement) : stored;
    return glm::normalize(normal * glm::inverse(dmat3(model_from_part(model, part))));
}

/// Z is the normal, and Y whichever of the node's axes in the plane points most nearly up.
dquat pane_rotation(const dvec3& normal, const dmat3& axes) {
    constexpr double slack = 1e-3;
    dvec3 up{0, 1, 0};
    double best = -1;
    for (const dvec3& axis : {-axes[2], axes[1], axes[0], axes[2], -axes[1], -axes[0]}) {
        const dvec3 unit = glm::normalize(axis);
        if (!(std::abs(glm::dot(unit, normal)) < slack && unit.y > best + slack)) continue;
        best = unit.y;
        up = unit;
    }
    return look_rotation(-normal, up);
}

/// Gives nothing if the parts `must_be_flat`, and are not.
std::optional<Pane> measure_pane(const Model& model, std::uint32_t node, const std::vector<std::size_t>& parts,
                                 bool must_be_flat) {
    if (parts.empty()) return std::nullopt;
    const Model::Part& last = model.parts[parts.back()];
    const dquat rotation = pane_rotation(front_of(model, last), dmat3(model.nodes[node].model_from_node));
    const dmat4 model_from_pane = to_matrix({.rotation = rotation});
    Bounds extent;
    for (const std::size_t index : parts) {
        const Model::Part& part = model.parts[index];
        const dmat4 pane_from_mesh = inverse_affine(model_from_pane) * model_from_part(model, part);
        for (const Vertex& vertex : part.mesh->vertices) extent.add(transform_point(pane_from_mesh, vertex.position));
    }
    const auto rounding = [&](int axis) { return 2 * rounding_along(model, last, dvec3(model_from_pane[axis])); };
    if (must_be_flat && !(extent.size().z <= pane_flatness + 2 * rounding(2))) return std::nullopt;
    return Pane{.pose = {transform_point(model_from_pane, extent.centre()), rotation},
                .size = dvec2(extent.size()),
                .rounding = std::max(rounding(0), rounding(1)),
                .parts = parts};
}

/// Moves a pane along its normal onto the nearest of the surfaces that quantising may have parted it from.
void settle_pane(const Model& model, Pane& pane, std::span<const std::size_t> surfaces) {
    const dvec3 normal = pane.pose.rotation * dvec3(0, 0, 1);
    const double own_rounding = rounding_along(model, model.parts[pane.parts.back()], normal);
    double shift = infinity;
    for (const std::size_t index : surfaces) {
        const Model::Part& part = model.parts[index];
        const double slack = own_rounding + rounding_along(model, part, normal);
        if (slack == 0) continue;
        const dmat4 mesh_from_model = inverse_affine(model_from_part(model, part));
        const auto hit =
            first_triangle(*part.mesh, transform_point(mesh_from_model, pane.pose.position + normal * slack),
                           transform_vector(mesh_from_model, -normal), 2 * slack, Sides::both);
        if (!hit) continue;
        const double cosine = glm::dot(glm::normalize(hit->normal * dmat3(mesh_from_model)), normal);
        if (std::abs(cosine) > parallel_cosine && std::abs(slack - hit->along) < std::abs(shift))
            shift = slack - hit->along;
    }
    if (shift != infinity) pane.pose.position += normal * shift;
}

} // namespace

std::vector<std::optional<Pane>> find_panes(const Model& model, std::span<const std::uint32_t> nodes,
                                            std::span<const std::string> space_of_node) {
    std::map<std::uint32_t, std::vector<std::size_t>> own_parts;
    std::map<std::uint32_t, std::vector<std::size_t>> moved_parts;
    for (std::size_t index = 0; index < model.parts.size(); ++index) {
        const Model::Node& holder = model.nodes[model.parts[index].node];
        own_parts[model.parts[index].node].push_back(index);
        if (holder.parent >= 0 && holder.name.empty() && holder.extras.empty())
            moved_parts[static_cast<std::uint32_t>(holder.parent)].push_back(index);
    }

    std::vector<std::optional<Pane>> panes;
    std::vector<bool> is_pane(model.parts.size());
    for (const std::uint32_t node : nodes) {
        const bool moved = own_parts[node].empty();
        const std::optional<Pane> pane = measure_pane(model, node, moved ? moved_parts[node] : own_parts[node], moved);
        if (pane)
            for (const std::size_t part : pane->parts) is_pane[part] = true;
        panes.push_back(pane);
    }

    if (std::ranges::none_of(model.parts, [](const Model::Part& part) { return part.position_step > 0; })) return panes;
    std::map<std::string_view, std::vector<std::size_t>> surfaces_by_space;
    for (std::size_t index = 0; index < model.parts.size(); ++index)
        if (!is_pane[index]) surfaces_by_space[space_of_node[model.parts[index].node]].push_back(index);
    for (std::size_t index = 0; index < nodes.size(); ++index)
        if (std::optional<Pane>& pane = panes[index])
            settle_pane(model, *pane, surfaces_by_space[space_of_node[nodes[index]]]);
    return panes;
}

} // namespace fold
