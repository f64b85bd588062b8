#pragma once

#include "render/surroundings/probes.hpp"
#include "render/surroundings/skies.hpp"

#include <foldspace/render/frame_stats.hpp>

namespace fold::render {

/// The skies and probes of one scene, and the tables that name each zone's for the shaders.
class Surroundings {
public:
    void update(const Recording& recording, const Scene& scene, const Changes& changes, Loading& loading);
    std::size_t pending() const { return skies_.pending(); }
    /// `of_view` has one entry for each view. Returns the zones' tables with the outlooks and the domes filled in.
    shader::LightTables upload(const Recording& recording, const ViewTree& tree, std::span<const ZoneOfView> of_view,
                               Zones& zones, bool with_probes, FrameStats& stats);
    /// Whether the last upload has any. If not, the shaders must not read the tables.
    bool any_domes() const { return any_domes_; }

    Skies& skies() { return skies_; }
    Probes& probes() { return probes_; }

private:
    Skies skies_;
    Probes probes_;
    std::optional<std::uint64_t> spaces_version_;
    bool scene_has_any_ = false;
    bool scene_has_sky_ = false;
    bool any_domes_ = false;
    Store store_;
};

} // namespace fold::render
