#pragma once

#include "level/document.hpp"

namespace fold {

/// A level's text, one object a line, for a file in `folder`, which must be canonical. Members of instances, and
/// materials not listed, are left out.
std::string write_level(const Document& document, const std::vector<std::string>& materials,
                        const std::filesystem::path& folder);

/// Whole subtrees as a level's text, with absolute paths, and each root placed as it is in its space.
std::string write_subtrees(const Document& document, std::span<const ObjectId> roots);

/// Some materials, and the objects or not, as a level's text in which every path is the shortest from its folder.
std::string write_relative(const Document& document, const std::vector<std::string>& materials, bool objects);

/// The path to write in a file in `folder` so that it names `file`.
std::string relative_path(const std::filesystem::path& file, const std::filesystem::path& folder);

} // namespace fold
