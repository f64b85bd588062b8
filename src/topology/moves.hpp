#pragma once

#include <foldspace/topology/topology.hpp>

namespace fold {

/// An opening's new pose and size, in the space where it was.
struct OpeningMove {
    OpeningIndex index = no_opening;
    dmat4 space_from_opening{1};
    dvec2 half_size{0};
};

/// Doors move far more often than they are paired anew. The topologies that follow from moves share their tables.
class Moves {
public:
    static Topology apply(const Topology& before, std::span<const OpeningMove> moves);
    /// Whether only moves lie between two topologies, so that an index names the same opening in both.
    static bool connect(const Topology& one, const Topology& other);
    /// If `apply` made either of the other: both ends of each opening that it moved.
    static std::optional<std::span<const OpeningIndex>> between(const Topology& one, const Topology& other);
};

} // namespace fold
