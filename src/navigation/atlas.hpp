#pragma once

#include "navigation/door_distances.hpp"
#include "navigation/walk_mesh.hpp"

namespace fold::navigation {

/// Whether a walk may go on at a scale that openings have given the walker.
inline bool is_walkable_scale(double scale) {
    return scale >= 1.0 / 64 && scale <= 64;
}

/// Every navigation mesh of a scene. A space is compared with the scene when a call first reaches it, so a call costs
/// nothing for the spaces that it does not.
class Atlas {
public:
    /// Starts a call. The scene and the collision world must last until it ends.
    void begin(const Scene& scene, const CollisionWorld& world, const Walker& walker, std::size_t max_new_tiles);
    /// Ends it, with whatever went wrong while tiles were built.
    Result<> end();

    /// Differs for each call.
    std::uint64_t call() const { return call_; }
    bool failed() const { return site_.failure.has_value(); }
    std::size_t tiles_built() const { return site_.tiles_built; }
    const Scene& scene() const { return *site_.scene; }
    const Topology& topology() const { return site_.world->topology(); }

    /// A space's meshes for the call's walker at a scale. The list holds until the next call of this.
    std::span<WalkMesh* const> meshes(SpaceId space, double scale);

    /// In the spaces' metres, for the call's walker at a scale. The goal must be one of the scene's spaces.
    const DoorDistances& door_distances(SpaceId goal, double scale);

private:
    struct Entry {
        std::unique_ptr<WalkMesh> mesh;
        std::uint64_t call = 0;
        std::uint64_t topology = 0;
    };

    struct Territory {
        std::uint64_t call = 0;
        std::vector<Ground> grounds;
        std::vector<Entry> entries;
    };

    Site site_;
    Walker walker_;
    std::uint64_t call_ = 0;
    std::uint64_t scene_ = 0;
    std::shared_ptr<const Topology> topology_;
    std::uint64_t topology_count_ = 0;
    std::vector<Territory> territories_;
    std::vector<WalkMesh*> listed_;
    std::optional<std::pair<SpaceId, double>> measured_for_;
    DoorDistances door_distances_;
};

} // namespace fold::navigation
