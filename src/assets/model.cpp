#include <foldspace/assets/model.hpp>

#include <utility>

namespace fold {

std::shared_ptr<const Model> make_model(std::shared_ptr<const Mesh> mesh, Material material) {
    auto model = std::make_shared<Model>();
    model->nodes.emplace_back();
    model->bounds = mesh->bounds;
    model->parts.push_back(
        {.mesh = std::move(mesh), .material = std::make_shared<const Material>(std::move(material))});
    return model;
}

} // namespace fold
