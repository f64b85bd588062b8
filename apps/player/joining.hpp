#pragma once

#include <foldspace/runtime/client.hpp>

namespace fold::player {

/// Connects to "HOST" or "HOST:PORT", and waits to be admitted or refused.
Result<Client> join(Scene& scene, const std::string& server, const std::string& token);

} // namespace fold::player
