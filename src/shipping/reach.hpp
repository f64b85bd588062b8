#pragma once

#include <filesystem>
#include <set>
#include <string>
#include <vector>

namespace fold::shipping {

/// All that a game can come to use.
struct Reach {
    std::set<std::filesystem::path> files; ///< Absolute, and spelt as the game will ask for them.
    std::set<std::string> graph_code;
    std::set<std::string> texts; ///< Every string in its levels and scripts.
    std::vector<std::string> warnings;
};

/// Follows a level's components, its scripts, and every string in either that names a file of a kind that the engine
/// reads. With `checks` it throws "game-has-errors" if `check` finds any in a level that it reaches.
Reach reach_of(const std::filesystem::path& level, const std::vector<std::string>& included, bool checks);

} // namespace fold::shipping
