#pragma once

#include <foldspace/runtime/server.hpp>

namespace fold {

/// Has a server run a level's scripts and connections in every tick, for all of its players. What they spawn, remove
/// and set reaches the clients that were connected with a `Level`, and so do the program's own edits. A fault is one of
/// the server's messages, and stops that script alone.
///
/// Call it before the first `Server::advance`, with the level whose scene is served, which must outlive the server.
void run_rules(Server& server, Level& level);

} // namespace fold
