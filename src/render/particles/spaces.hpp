#pragma once

#include "render/common/tables.hpp"
#include "render/splats/looks.hpp"

namespace fold::render {

inline vec4 to_shader_turn(const dquat& turn) {
    return {turn.x, turn.y, turn.z, turn.w};
}

/// What particles meet in each space: its gravity and its openings.
class ParticleWorld {
public:
    /// Returns whether anything that particles meet has changed.
    bool update(const Recording& recording, const Scene& scene, const Changes& changes, const Tick& tick);
    /// For when updates will be left out.
    void forget() { topology_.reset(); }
    void fill(Pass& pass, shader::ParticleTables& tables) const;
    uint space_count() const { return static_cast<uint>(spaces_.size()); }

private:
    void list_spaces(const Scene& scene);
    void upload_hatches(const Recording& recording, const Topology* before, double seconds);
    void upload_boxes(const Recording& recording, const Scene& scene);

    std::shared_ptr<const Topology> topology_;
    std::vector<shader::ParticleSpace> spaces_;
    std::uint64_t spaces_version_ = 0;
    std::vector<std::uint64_t> field_versions_;
    bool hatches_move_ = false;
    Store space_store_;
    Store hatch_store_;
    Store box_store_;
};

} // namespace fold::render
