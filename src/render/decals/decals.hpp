#pragma once

#include "render/shading/samples.hpp"
#include "render/world/materials.hpp"

namespace fold::render {

/// The scene's decals, in a tree of boxes for each space. A sample looks in that of the space where it really stands,
/// so routes play no part. The trees are built again when any decal changes.
class Decals {
public:
    /// `materials` must outlive this, and be flushed afterwards.
    void update(const Recording& recording, const Scene& scene, const Changes& changes, Materials& materials);
    shader::DecalTables tables() const;
    /// Changes the opaque samples.
    void paint(const Recording& recording, const Samples& samples) const;

private:
    struct Placed {
        ObjectId object;
        std::uint64_t pose_version = 0;
    };
    struct Paint {
        std::shared_ptr<const Materials::Slot> slot;
        float alpha_cutoff = -1;
    };

    void list(const Recording& recording, const Scene& scene, const Changes& changes, Materials& materials);
    void upload(const Recording& recording, const Scene& scene);

    std::vector<Placed> placed_; ///< The lowest first.
    std::map<std::string, Paint> paints_;
    std::optional<std::uint64_t> version_;
    uint tree_count_ = 0;
    Store records_;
    Store nodes_;
    Store trees_;
};

} // namespace fold::render
