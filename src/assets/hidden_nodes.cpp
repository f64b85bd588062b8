#include "assets/hidden_nodes.hpp"

#include <algorithm>

namespace fold {

std::shared_ptr<const Model> without_nodes(const std::shared_ptr<const Model>& whole,
                                           std::span<const std::string> names) {
    const auto both = std::make_shared<std::pair<Model, std::shared_ptr<const Model>>>(*whole, whole);
    Model& model = both->first;
    for (Model::Node& node : model.nodes) {
        const bool under_hidden = node.parent >= 0 && !model.nodes[static_cast<std::size_t>(node.parent)].visible;
        if (under_hidden || std::ranges::find(names, node.name) != names.end()) node.visible = false;
    }
    const auto is_hidden = [&](const auto& placed) { return !model.nodes[placed.node].visible; };
    std::erase_if(model.parts, is_hidden);
    std::erase_if(model.lights, is_hidden);
    std::erase_if(model.wires, is_hidden);

    // A skinned part is not where its node is, so the whole model's bounds are the only ones known for it.
    if (model.wires.empty() &&
        std::ranges::none_of(model.parts, [](const Model::Part& part) { return part.skin >= 0; })) {
        model.bounds = {};
        for (const Model::Part& part : model.parts)
            model.bounds.add(transform_bounds(model.nodes[part.node].model_from_node, part.mesh->bounds));
    }
    return {both, &model};
}

} // namespace fold
