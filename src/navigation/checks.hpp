#pragma once

#include <foldspace/level/checks.hpp>
#include <foldspace/navigation/navigation.hpp>

namespace fold {

/// Fails with "bad-walker" for sizes that no navigation mesh can be built for.
Result<> check_walker(const Walker& walker, double scale = 1);

/// Warns of the agents and players that no path can be found for.
std::vector<Finding> check_walkers(const Scene& scene);

} // namespace fold
