#pragma once

#include "render/common/tables.hpp"
#include "topology/view_tree.hpp"

#include <foldspace/assets/optics.hpp>

namespace fold::render {

/// A camera at one instant, and at the one before.
struct Shot {
    std::shared_ptr<const Topology> topology;
    std::shared_ptr<const Topology> previous_topology;
    Pose eye;
    dmat4 previous_space_from_eye{1}; ///< Into the space that the eye is in now.
    Camera camera;
    Camera previous_camera;
    vec2 jitter{0}; ///< Where in its pixel each sample is taken, from the centre.
    uint sample_index = 0;
    shader::Belonging avatar{none, none};
    shader::Belonging held{none, none};
    bool capture = false; ///< Whether it is a probe's.
    float upscaling = 1;  ///< The history's pixels across one of the viewport's.
};

/// Where a view's light and environment are kept.
struct ZoneOfView {
    uint index = 0;
    dvec3 anchor{0};
};

/// The view tree as the shaders read it.
class Sights {
public:
    struct Tables {
        std::uint64_t views = 0;
        std::uint64_t sights = 0;
        std::uint64_t cells = 0;
    };

    /// `zones` has one entry for each view. The recording must have the viewport's lens.
    Tables upload(const Recording& recording, const Shot& shot, const ViewTree& tree,
                  std::span<const ZoneOfView> zones);
    /// As of the last upload.
    std::span<const shader::Projection> views() const { return views_; }

private:
    void list_children(const std::vector<View>& views, uint parent, shader::Sight& sight);

    std::vector<shader::Projection> views_;
    std::vector<shader::Sight> sights_;
    std::vector<uint> cells_;
    std::vector<dmat4> previous_space_from_eye_; ///< By view.
    Store store_;
};

} // namespace fold::render
