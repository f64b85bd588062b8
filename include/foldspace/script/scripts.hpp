#pragma once

#include <foldspace/level/checks.hpp>
#include <foldspace/scene/rule_components.hpp>

/// What tools need to know of scripts and connections, without running a game.
namespace fold {

/// What a level calls a stock script, such as "sliding_door".
const std::string& name_of(StockScript stock);
/// Its Lua, to read or to copy.
std::string_view stock_text(StockScript stock);

/// The `properties` table that a script's file defines, which is null if it has none. The file is run in an empty
/// world, under the usual limits. Fails with "script-error", "script-limit" or "missing-file".
Result<Data> default_properties(const Script& script);

/// The actions that go to a game's rules, with their usual controls: the engine's that the game leaves on, and its own.
std::vector<ActionDef> actions_of(const GameSettings& settings);

/// The events that a connection can name.
std::vector<std::string> event_names();

/// `system_checks`, and one that finds scripts that do not compile, and connections with a wrong event, key, value or
/// function. These are what `foldspace check` runs.
std::vector<LevelCheck> game_checks();

/// The whole API, registered components included, as a definition file for the Lua language server.
std::string lua_annotations();

} // namespace fold
