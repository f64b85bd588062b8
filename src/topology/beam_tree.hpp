#pragma once

#include "topology/polygon.hpp"

#include <foldspace/topology/topology.hpp>

namespace fold {

/// Where light starts: at the pose's origin, or with `parallel` from infinitely far along its +Z.
struct Source {
    Pose pose; ///< Rigid.
    bool parallel = false;
    double range = infinity;
    double half_angle = infinity; ///< Of its cone about −Z, in radians.
};

/// A route that light takes.
struct Beam {
    std::uint32_t parent = 0;
    std::uint32_t first_child = 0; ///< The children are the openings that catch some of its light.
    std::uint32_t child_count = 0;
    OpeningIndex entry = no_opening;
    SpaceId space;
    int hops = 0;
    double scale = 1;
    dmat4 space_from_source{1};
    Polygon outline; ///< The lit part of its entry, in the source's coordinates.
};

/// The source's own beam, then the others, parents first. Those with `depth + 1` hops are listed only because their
/// openings catch light. Returns false, with the tree cut short, when there would be more than `budget`.
bool build_beam_tree(const Topology& topology, const Source& source, int depth, std::size_t budget,
                     std::vector<Beam>& beams);

/// Whether some ray of the source passes through both outlines.
bool beams_overlap(const Source& source, const Beam& one, const Beam& other);

} // namespace fold
