#pragma once

#include <foldspace/level/problem.hpp>
#include <foldspace/scene/scene.hpp>

#include <functional>

namespace fold {

/// What a `LevelCheck` found. The level makes it a `Problem`, with the object's file and line.
struct Finding {
    Error error; ///< The message's last sentence is the cure.
    Severity severity = Severity::error;
    ObjectId object; ///< None for the level as a whole.
};

/// Looks at a level's scene, with every instance in place, for what a system or a game would refuse.
using LevelCheck = std::function<std::vector<Finding>(const Scene& scene)>;

} // namespace fold
