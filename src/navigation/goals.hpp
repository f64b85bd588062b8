#pragma once

#include "navigation/atlas.hpp"

namespace fold::navigation {

/// Ground on which a walk to a goal may end.
struct Ending {
    Place place;
    double distance = 0; ///< From the goal, in the walker's units.
    const Cell* cell = nullptr;
};

/// The ground near a query's goal with no other object between, the nearest first, for a walker at a scale. Where the
/// goal can be stood on, the first is the goal itself. The atlas must be in a call.
std::vector<Ending> endings_for(Atlas& atlas, const PathQuery& query, double scale);

/// Takes the nearest ending out of the list, with those that are as near for all that a mesh can tell.
std::vector<Ending> take_nearest(std::vector<Ending>& endings);

/// Takes out the endings that the ground joins to one which cannot be reached.
void rule_out(const Ending& unreachable, std::vector<Ending>& endings);

} // namespace fold::navigation
