#pragma once

#include "core/json_field.hpp"

#include <foldspace/navigation/agents.hpp>

#include <functional>

/// What a save holds of the agents: enough for resumed ones to take the same steps as those that ran on.
namespace fold::navigation {

/// A list, in which objects go by their ids.
Json write_agents(const Agents& agents, const Scene& scene);

/// Returns what puts the agents as they were saved, which is for a scene that has its edits back. It throws a `Failure`
/// at whatever it cannot read, and until then changes nothing.
std::function<void(Agents&, Scene&)> read_agents(const JsonField& saved, const Scene& scene);

} // namespace fold::navigation
