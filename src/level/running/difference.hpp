#pragma once

#include "core/json_field.hpp"
#include "scene/originals.hpp"

#include <foldspace/level/level.hpp>

/// What has been made, removed or set in a level, as JSON that names objects by their ids. Saves hold it, and a server
/// sends it. It leaves out components that are not declared, and assets that have no path.
namespace fold {

Json write_difference(const Scene& scene, const Originals& originals);

/// Does the same to a level that is as the other was. Returns what could not be done, such as a change to an object
/// that the level no longer has. It throws a `Failure` where the JSON has the wrong form.
std::vector<Error> apply_difference(Level& level, const JsonField& difference);

} // namespace fold
