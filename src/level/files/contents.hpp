#pragma once

#include <foldspace/level/level.hpp>

#include <set>

namespace fold {

/// What a level holds that leads beyond its file. Its instances count, whether or not they are shown now.
struct LevelContents {
    std::set<std::filesystem::path> files;   ///< Some may not exist.
    std::set<std::filesystem::path> shown;   ///< The files of the instances that are shown, through no link.
    std::set<std::filesystem::path> folders; ///< Where its paths start.
    std::set<std::string> texts;
    std::set<std::string> free_texts; ///< Those in data, properties and connections, which may be paths.
    std::set<std::string> graph_code;
    /// What its `game` names to include, each with the folder that it starts in.
    std::set<std::pair<std::filesystem::path, std::string>> included;
};

LevelContents contents_of(const Level& level);

/// The endings of every kind of file that a component or a material can name.
std::set<std::string> readable_endings();

} // namespace fold
