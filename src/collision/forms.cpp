#include "collision/forms.hpp"

#include "assets/animation.hpp"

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

void MeshForm::collect(const SweptBox& box, std::vector<std::array<dvec3, 3>>& triangles) const {
    const std::size_t count = mesh_->triangle_count;
    const auto end_of = [&](std::size_t run) { return std::min(count, (run + 1) * triangles_in_a_leaf); };
    const auto bounds_of = [&](std::size_t triangle) {
        Bounds bounds;
        for (const dvec3& corner : corners(triangle)) bounds.add(corner);
        return grown(bounds, 1e-9);
    };
    if (!tree_) {
        std::vector<BoundsTree::Entry> entries((count + triangles_in_a_leaf - 1) / triangles_in_a_leaf);
        for (std::uint32_t run = 0; run < entries.size(); ++run) {
            entries[run].item = run;
            for (std::size_t index = run * triangles_in_a_leaf; index < end_of(run); ++index)
                entries[run].bounds.add(bounds_of(index));
        }
        tree_.emplace().add(entries);
    }
    std::vector<std::uint32_t> runs;
    tree_->collect(box, runs);
    std::sort(runs.begin(), runs.end());
    for (const std::uint32_t run : runs)
        for (std::size_t index = run * triangles_in_a_leaf; index < end_of(run); ++index)
            if (box.touches(bounds_of(index))) triangles.push_back(corners(index));
}

const Hull& ModelForm::hull() const {
    if (!hull_cache) {
        std::vector<dvec3> points;
        for (const Part& part : parts)
            for (const Vertex& vertex : part.mesh->mesh().vertices)
                points.push_back(transform_point(part.model_from_mesh, dvec3(vertex.position)));
        hull_cache = make_hull(points);
    }
    return *hull_cache;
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

std::shared_ptr<const ModelForm> ModelForms::get(const ModelInstance& instance, double time) {
    if (!instance.model) return nullptr;
    std::shared_ptr<const ModelForm> form = at_rest(instance.model);
    if (const Model::Animation* animation = find_animation(*instance.model, instance.animation)) {
        const ModelPose pose = pose_model(*instance.model, animation, time * instance.speed, instance.loop);
        auto posed = std::make_shared<PosedForm>();
        posed->parts = form->parts;
        posed->at_rest = form;
        for (ModelForm::Part& part : posed->parts)
            if (part.node) part.model_from_mesh = pose.model_from_node[*part.node];
        index_parts(*posed);
        form = posed;
    }
    return form->bounds.empty() ? nullptr : form;
}

} // namespace fold::collision
