#pragma once

#include <cstdlib>
#include <filesystem>
#include <optional>

/// The layout of an exported game. The launcher includes this too, so it must need no library.
namespace fold::exported {

inline constexpr const char* data_folder = "game-data";
inline constexpr const char* engine_folder = "game-engine";
inline constexpr const char* licence_folder = "game-licences";

/// In the data folder of a game that has absolute paths: the folder that it is a copy of.
inline constexpr const char* origin_file = ".exported-from";

// In the engine's folder.
inline constexpr const char* manifest = "game.json";
inline constexpr const char* player = "bin/foldspace-player";
inline constexpr const char* libraries = "lib";
/// Holds a folder for each library that is used only where the system lacks it.
inline constexpr const char* spare_libraries = "spare";
inline constexpr const char* components = "lib/game-components.so";
inline constexpr const char* shaders = "shaders";
inline constexpr const char* fonts = "fonts";

/// The launcher sets it to the engine's folder.
inline constexpr const char* variable = "FOLDSPACE_EXPORTED";

/// The engine's folder, if this process is an exported game.
inline std::optional<std::filesystem::path> running_from() {
    const char* folder = std::getenv(variable);
    if (folder == nullptr || *folder == '\0') return std::nullopt;
    return folder;
}

} // namespace fold::exported
