#pragma once

#include "collision/bounds_tree.hpp"
#include "collision/convex.hpp"

#include <foldspace/scene/components.hpp>

#include <unordered_map>

namespace fold::collision {

/// A mesh's triangles, with a tree that is built when first searched.
class MeshForm {
public:
    explicit MeshForm(std::shared_ptr<const Mesh> mesh) : mesh_(std::move(mesh)) {}

    const Mesh& mesh() const { return *mesh_; }
    /// Appends the corners of the triangles whose bounds are touched, in the mesh's order.
    void collect(const SweptBox& box, std::vector<std::array<dvec3, 3>>& triangles) const;

private:
    std::array<dvec3, 3> corners(std::size_t triangle) const;

    std::shared_ptr<const Mesh> mesh_;
    mutable std::optional<BoundsTree> tree_;
};

/// A model's meshes at one instant. Skinned and morphed meshes keep their rest pose.
struct ModelForm {
    struct Part {
        std::shared_ptr<const MeshForm> mesh;
        dmat4 model_from_mesh{1};
        dmat4 mesh_from_model{1};
        std::optional<std::uint32_t> node; ///< What an animation moves it by.
        bool double_sided = false;
    };

    std::shared_ptr<const Model> model;
    std::vector<Part> parts;
    BoundsTree tree;
    Bounds bounds;

    /// Built when first asked for. The form must have a part.
    const Hull& hull() const;

    mutable std::optional<Hull> hull_cache;
};

/// A primitive's shape, a model's, both or neither.
struct Form {
    std::optional<Shape> shape;
    bool double_sided = false;
    dvec3 size{1};
    dvec3 offset{0};
    std::shared_ptr<const ModelForm> model;

    bool empty() const { return !shape && !model; }
    dmat4 object_from_shape() const { return to_matrix({.position = offset, .scale = size}); }
};

/// Shares one form between every instance of a model, for as long as any holds it.
class ModelForms {
public:
    /// Null for an instance that shows nothing.
    std::shared_ptr<const ModelForm> get(const ModelInstance& instance, double time);

private:
    std::shared_ptr<const ModelForm> at_rest(const std::shared_ptr<const Model>& model);

    std::unordered_map<const Model*, std::weak_ptr<const ModelForm>> forms_;
};

} // namespace fold::collision
