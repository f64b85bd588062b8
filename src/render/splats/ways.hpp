#pragma once

#include <foldspace/topology/topology.hpp>

namespace fold::render {

/// How something came from one place to another between two updates.
struct ShortWay {
    OpeningIndex entry = no_opening; ///< The opening that it crossed, if any.
    double share = 1;                ///< Of the way, at which it did.
    dmat4 start_from_end{1};
};

/// The shortest straight way through at most one opening. Nothing if there is none, or if it is so fast that it must
/// have been a jump.
std::optional<ShortWay> way_between(const Topology& topology, const Place& from, const Place& to, double seconds);

} // namespace fold::render
