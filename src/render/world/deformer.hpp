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
    /// A place in this update's lists, or an amount of them.
    struct Room {
        uint joints = 0;
        uint morphs = 0;

        Room operator+(const Room& other) const { return {joints + other.joints, morphs + other.morphs}; }
    };
    /// How much room a model needs, and where in it each part's lists start. Parts that share a skin share its joints.
    struct Layout {
        std::vector<Room> parts;
        Room size;
    };

    static Layout layout_of(const Model& model);

    Rig add_rig(const Mesh& mesh);
    void remove_rig(const Rig& rig, const Mesh& mesh);

    /// Makes room for some models, which must be filled before the next call. Returns where it starts.
    Room reserve(const Recording& recording, const Room& size);
    /// These two fill one model's room, in this order. Threads may fill different rooms at once.
    /// The first returns the joints, which last until its thread calls it again.
    std::span<const shader::Affine> write_joints(const Model& model, const Layout& layout, const Room& room,
                                                 const ModelPose& pose);
    /// Sets the deformation's lists, and returns a box that holds every posed vertex. `joints` are the part's own.
    Bounds write_part(const Model::Part& part, const Rig& rig, const Room& at, std::span<const shader::Affine> joints,
                      const ModelPose& pose, shader::Deformation& deformation);
    void queue(shader::Deformation deformation);

    /// Runs what was queued. The recording must have the tables with the vertices in them.
    void run(const Recording& recording);

private:
    /// Threads write joints straight into a stage, so that no one thread has to copy a crowd's.
    struct StagedJoints {
        gpu::Staged stage;
        uint first = 0;
        uint count = 0;
    };

    std::uint64_t upload_joints(const Recording& recording, uint count);

    Table<shader::SkinWeights> weights_;
    Table<float> offsets_;

    std::vector<StagedJoints> staged_joints_;
    std::vector<shader::Morph> morphs_;
    Room used_;
    std::vector<shader::Deformation> queued_;
    uint group_count_ = 0;
    Store joint_store_;
    Store morph_store_;
    Store queued_store_;
};

} // namespace fold::render
