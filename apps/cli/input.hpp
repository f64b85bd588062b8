#pragma once

#include <foldspace/level/level.hpp>

namespace fold::cli {

inline constexpr const char* level_help = "A level, a Quake .map, a Pulsar .level or a glTF file";
inline constexpr const char* camera_help = "The object to look through; by default the first camera";

/// Opens a command's LEVEL and prints its problems on stderr. It fails if any of them is an error.
Result<Level> load_level(const std::string& path, LevelOptions options = {});

/// Fails if writing the file would replace a level, or something that this one names.
Result<> check_output(const Level& level, const std::filesystem::path& file);

/// The object that an option names, or an error that says so.
Result<ObjectId> find_object(const Scene& scene, const std::string& id, std::string_view option);

/// "1920x1080". Anything else, or a side of 0, is a wrong call.
Result<uvec2> parse_size(std::string_view text);

} // namespace fold::cli
