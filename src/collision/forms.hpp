#pragma once

#include "collision/bounds_tree.hpp"
#include "collision/convex.hpp"

#include <foldspace/scene/components.hpp>

#include <map>
#include <mutex>
#include <unordered_map>

namespace fold {
struct Playing;
}

namespace fold::collision {

/// A mesh's triangles, with a tree that is built when first searched. Threads may share it.
class MeshForm {
public:
    explicit MeshForm(std::shared_ptr<const Mesh> mesh) : mesh_(std::move(mesh)) {}

    const Mesh& mesh() const { return *mesh_; }
    /// Appends the corners of the triangles whose bounds are touched, in the mesh's order.
    void collect(const SweptBox& box, std::vector<std::array<dvec3, 3>>& triangles) const;

private:
    std::array<dvec3, 3> corners(std::size_t triangle) const;

    void build_tree() const;
    Bounds bounds_of(std::size_t triangle) const;

    std::shared_ptr<const Mesh> mesh_;
    mutable std::once_flag tree_built_;
    mutable BoundsTree tree_;
};

/// A model's meshes at one instant. Skinned and morphed meshes keep their rest pose.
struct ModelForm {
    struct Part {
        std::shared_ptr<const MeshForm> mesh;
        dmat4 model_from_mesh{1};
        dmat4 mesh_from_model{1};
        std::optional<std::uint32_t> node; ///< What an animation moves it by.
        bool double_sided = false;
        /// Where an animation had it `animation_lag` earlier, if that is elsewhere.
        std::optional<dmat4> earlier_model_from_mesh;
    };

    static constexpr double animation_lag = 1.0 / 120;

    std::shared_ptr<const Model> model;
    std::vector<Part> parts;
    BoundsTree tree;
    Bounds bounds;

    /// At most so many convex pieces, built when first asked for. The form must have a part.
    const std::vector<Hull>& hulls(int most = 1) const;

    mutable std::mutex hulls_mutex;
    mutable std::map<int, std::vector<Hull>> hulls_cache;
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
    Bounds bounds(const dmat4& to_from_object) const;
};

/// Shares one form between every instance of a model, for as long as any holds it.
class ModelForms {
public:
    /// At rest, and as it is posed at a time. They are null for a model that shows nothing.
    std::shared_ptr<const ModelForm> get(const std::shared_ptr<const Model>& model);
    std::shared_ptr<const ModelForm> get(const Playing& playing, double time);

private:
    std::shared_ptr<const ModelForm> at_rest(const std::shared_ptr<const Model>& model);

    std::unordered_map<const Model*, std::weak_ptr<const ModelForm>> forms_;
};

} // namespace fold::collision
