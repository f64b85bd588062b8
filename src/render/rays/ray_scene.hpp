#pragma once

#include "render/rays/beams.hpp"
#include "render/rays/instances.hpp"
#include "render/surroundings/surroundings.hpp"

namespace fold::render {

/// One scene as rays meet it: a tree for each mesh, under a tree for each rigid frame and space, with openings as
/// leaves. It also has every space's lights and surroundings. Its work follows change.
class RayScene {
public:
    /// The recording must have the scene's tables, and `geometry` must have sent the same changes.
    void update(const Recording& recording, const Scene& scene, const Changes& changes, GpuScene& geometry,
                int light_depth);
    /// After a viewport's own skies, which come first if there are too many.
    const shader::RayTables& tables_with_skies(const Recording& recording, Surroundings& surroundings, Zones& zones);

    std::size_t pending() const { return instances_.pending(); }
    /// Whether the last update changed anything that light depends on.
    bool has_changed() const { return has_changed_; }
    std::uint64_t bytes_sent() const { return bytes_sent_; }

private:
    void describe_spaces(const Recording& recording, const Scene& scene);

    Forest forest_;
    RayGroups groups_{forest_};
    RayOpenings openings_{forest_, groups_};
    MeshTrees meshes_;
    Glows glows_;
    RayInstances instances_{forest_, groups_, meshes_, glows_};
    RayBeams beams_;
    std::shared_ptr<const Topology> topology_;
    std::optional<std::uint64_t> spaces_version_;
    std::vector<std::pair<SpaceId, shader::RaySky>> skies_; ///< Of the spaces that have one, as last sent.
    Store space_store_;
    Table<shader::RaySky> sky_table_;
    shader::RayTables tables_{};
    bool has_changed_ = false;
    std::uint64_t bytes_sent_ = 0;
};

} // namespace fold::render
