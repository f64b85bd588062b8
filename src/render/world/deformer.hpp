#pragma once

#include "assets/animation.hpp"
#include "render/common/tables.hpp"

namespace fold::render {

/// What skinning and morphing need of a mesh, besides its vertices.
struct Rig {
    /// Round the vertices that one joint moves, at rest.
    struct Reach {
        uint joint = 0;
        vec3 centre{0};
        vec3 half_size{0};
    };
    struct Target {
        shader::Morph lists{};
        vec3 centre{0}; ///< Of the box round its offsets of position.
        vec3 half_size{0};
    };

    uint first_weights = none;
    uint first_offset = 0;
    std::size_t offset_count = 0;
    std::vector<Reach> reaches;
    std::vector<Target> targets;
};

/// Skins and morphs on the GPU, in one dispatch an update. The CPU works out only each joint's matrix, and bounds.
class Deformer {
public:
    /// Where one model's joints and morphs go in this update's lists.
    struct Room {
        uint first_joint = 0;
        uint first_morph = 0;
    };
    /// How much of that a model needs, and where in it each part's are. Parts that share a skin share its joints.
    struct Layout {
        std::vector<Room> parts;
        uint joint_count = 0;
        uint morph_count = 0;
    };

    static Layout layout_of(const Model& model);

    Rig add_rig(const Mesh& mesh);
    void remove_rig(const Rig& rig, const Mesh& mesh);

    Room reserve(const Layout& layout);
    /// These two fill a room, in this order. Threads may fill different rooms at once.
    void write_joints(const Model& model, const Layout& layout, const Room& room, const ModelPose& pose);
    /// Sets the deformation's lists, and returns a box that holds every posed vertex.
    Bounds write_part(const Model::Part& part, const Rig& rig, const Room& at, const ModelPose& pose,
                      shader::Deformation& deformation);
    void queue(shader::Deformation deformation);

    /// Runs what was queued. The recording must have the tables with the vertices in them.
    void run(const Recording& recording);

private:
    Table<shader::SkinWeights> weights_;
    Table<float> offsets_;

    /// These two only grow, so that no update clears what it is about to fill.
    std::vector<shader::Affine> joints_;
    std::vector<shader::Morph> morphs_;
    Room used_;
    std::vector<shader::Deformation> queued_;
    uint group_count_ = 0;
    Store joint_store_;
    Store morph_store_;
    Store queued_store_;
};

} // namespace fold::render
