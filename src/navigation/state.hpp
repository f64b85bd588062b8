#pragma once

#include "navigation/errand.hpp"

#include <foldspace/navigation/agents.hpp>

#include <set>

namespace fold {

struct Agents::State {
    Navigation navigation;
    std::uint64_t scene = 0;
    std::uint64_t prepared_scene = 0;
    bool has_planned = false; ///< Some agent has, in this step.
    std::unordered_map<ObjectId, navigation::Errand> errands;
    std::set<ObjectId> retired; ///< What has lost its `Agent`, and stays where that left it.
};

} // namespace fold
