#include "collision/forms.hpp"

#include "scene/posing.hpp"

#include <algorithm>

namespace fold::collision {
namespace {

constexpr std::size_t triangles_in_a_leaf = 4;

void index_parts(ModelForm& form) {
    std::vector<BoundsTree::Entry> entries;
    for (std::uint32_t index = 0; index < form.parts.size(); ++index) {
        ModelForm::Part& part = form.parts[index];
        part.mesh_from_model = inverse_affine(part.model_from_mesh);
        if (!is_finite(part.mesh_from_model)) continue;
        const Bounds bounds = transform_bounds(part.model_from_mesh, part.mesh->mesh().bounds);
        entries.push_back({grown(bounds, 1e-9), index});
        form.bounds.add(bounds);
    }
    form.tree.add(entries);
}

std::shared_ptr<const Mesh> deformed_at_rest(const Model& model, const Model::Part& part) {
    auto mesh = std::make_shared<Mesh>();
    mesh->vertices = deform(model, part, pose_model(model, nullptr, 0, false));
    mesh->indices.assign(part.mesh->triangles().begin(), part.mesh->triangles().end());
    mesh->triangle_count = part.mesh->triangle_count;
    for (const Vertex& vertex : mesh->vertices) mesh->bounds.add(dvec3(vertex.position));
    return mesh;
}

std::vector<std::array<dvec3, 3>> triangles_in(const ModelForm& form) {
    std::vector<std::array<dvec3, 3>> all;
    for (const ModelForm::Part& part : form.parts) {
        const std::size_t first = all.size();
        part.mesh->collect(SweptBox::still(grown(part.mesh->mesh().bounds, 1)), all);
        const bool reflected = glm::determinant(dmat3(part.model_from_mesh)) < 0;
        for (auto& corners : std::span(all).subspan(first)) {
            for (dvec3& corner : corners) corner = transform_point(part.model_from_mesh, corner);
            if (reflected) std::swap(corners[1], corners[2]);
        }
    }
    return all;
}

/// Keeps the form at rest alive, so that the next instant finds the trees of its meshes built.
struct PosedForm : ModelForm {
    std::shared_ptr<const ModelForm> at_rest;
};

} // namespace

std::array<dvec3, 3> MeshForm::corners(std::size_t triangle) const {
    const auto corner = [&](std::size_t index) {
        return dvec3(mesh_->vertices[mesh_->indices[triangle * 3 + index]].position);
    };
    return {corner(0), corner(1), corner(2)};
}

Bounds MeshForm::bounds_of(std::size_t triangle) const {
    Bounds bounds;
    for (const dvec3& corner : corners(triangle)) bounds.add(corner);
    return grown(bounds, 1e-9);
}

void MeshForm::build_tree() const {
    const std::size_t count = mesh_->triangle_count;
    std::vector<BoundsTree::Entry> entries((count + triangles_in_a_leaf - 1) / triangles_in_a_leaf);
    for (std::size_t index = 0; index < count; ++index) {
        const auto run = static_cast<std::uint32_t>(index / triangles_in_a_leaf);
        entries[run].item = run;
        entries[run].bounds.add(bounds_of(index));
    }
    tree_.add(entries);
}

void MeshForm::collect(const SweptBox& box, std::vector<std::array<dvec3, 3>>& triangles) const {
    std::call_once(tree_built_, [this] { build_tree(); });
    std::vector<std::uint32_t> runs;
    tree_.collect(box, runs);
    std::sort(runs.begin(), runs.end());
    for (const std::uint32_t run : runs) {
        const std::size_t end = std::min<std::size_t>(mesh_->triangle_count, (run + 1) * triangles_in_a_leaf);
        for (std::size_t index = run * triangles_in_a_leaf; index < end; ++index)
            if (box.touches(bounds_of(index))) triangles.push_back(corners(index));
    }
}

const std::vector<Hull>& ModelForm::hulls(int most) const {
    const std::scoped_lock lock(hulls_mutex);
    const auto [entry, fresh] = hulls_cache.try_emplace(most);
    if (fresh && most > 1) entry->second = make_hulls(triangles_in(*this), static_cast<std::size_t>(most));
    if (!fresh || !entry->second.empty()) return entry->second;
    std::vector<dvec3> points;
    for (const Part& part : parts)
        for (const Vertex& vertex : part.mesh->mesh().vertices)
            points.push_back(transform_point(part.model_from_mesh, dvec3(vertex.position)));
    if (Hull hull = make_hull(points); hull.volume > 0) entry->second.push_back(std::move(hull));
    return entry->second;
}

Bounds Form::bounds(const dmat4& to_from_object) const {
    Bounds all;
    if (shape) all = Convex::primitive(*shape, to_from_object * object_from_shape()).bounds();
    if (model) all.add(transform_bounds(to_from_object, model->bounds));
    return all;
}

std::shared_ptr<const ModelForm> ModelForms::at_rest(const std::shared_ptr<const Model>& model) {
    std::weak_ptr<const ModelForm>& known = forms_[model.get()];
    if (auto form = known.lock()) return form;
    auto form = std::make_shared<ModelForm>();
    form->model = model;
    std::unordered_map<const Mesh*, std::shared_ptr<const MeshForm>> meshes;
    for (const Model::Part& part : model->parts) {
        if (!part.mesh || part.mesh->triangle_count == 0) continue;
        ModelForm::Part& added = form->parts.emplace_back();
        added.double_sided = part.material && part.material->double_sided;
        if (deforms(part)) {
            added.mesh = std::make_shared<MeshForm>(deformed_at_rest(*model, part));
            continue;
        }
        std::shared_ptr<const MeshForm>& shared = meshes[part.mesh.get()];
        if (!shared) shared = std::make_shared<MeshForm>(part.mesh);
        added.mesh = shared;
        added.node = part.node;
        added.model_from_mesh = model->nodes[part.node].model_from_node;
    }
    index_parts(*form);
    known = form;
    return form;
}

std::shared_ptr<const ModelForm> ModelForms::get(const std::shared_ptr<const Model>& model) {
    if (!model) return nullptr;
    std::shared_ptr<const ModelForm> form = at_rest(model);
    return form->bounds.empty() ? nullptr : form;
}

std::shared_ptr<const ModelForm> ModelForms::get(const Playing& playing, double time) {
    auto posed = std::make_shared<PosedForm>();
    posed->at_rest = at_rest(playing.instance.model);
    posed->parts = posed->at_rest->parts;
    ModelPose pose;
    ModelPose earlier;
    playing.pose(time, pose);
    playing.pose(time - ModelForm::animation_lag, earlier);
    for (ModelForm::Part& part : posed->parts) {
        if (!part.node) continue;
        part.model_from_mesh = pose.model_from_node[*part.node];
        if (earlier.model_from_node[*part.node] != part.model_from_mesh)
            part.earlier_model_from_mesh = earlier.model_from_node[*part.node];
    }
    index_parts(*posed);
    return posed->bounds.empty() ? nullptr : posed;
}

} // namespace fold::collision
