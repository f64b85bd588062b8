#pragma once

#include <foldspace/core/result.hpp>
#include <foldspace/level/problem.hpp>

#include <filesystem>
#include <vector>

namespace fold {

struct ExportDef {
    std::filesystem::path level;
    /// It must be absent, empty, or an earlier export.
    std::filesystem::path folder;
    /// The program's name, and that of the player's folders for saves and settings. Empty is the level's.
    std::string name;
    /// Files, folders and patterns to take besides those that the game is found to reach.
    std::vector<std::string> include;
    /// Also writes the game as this .tar.gz, .tar.xz, .tar.zst or .tar.
    std::filesystem::path archive;
    /// Where foldspace-player and foldspace-launcher are. Empty is beside the running program.
    std::filesystem::path programs;
};

struct ExportedGame {
    std::filesystem::path program;
    std::vector<std::filesystem::path> files; ///< The game's own, where they were taken from.
    std::uintmax_t bytes = 0;                 ///< Of the whole export.
    std::vector<std::string> warnings;
};

/// Writes a game that needs neither Foldspace nor the level's folder. It needs no GPU, and takes seconds.
/// Fails with "game-has-errors", "not-an-export", "bad-name" or a file's error, and then changes no earlier export.
Result<ExportedGame> export_game(const ExportDef& def);

} // namespace fold
