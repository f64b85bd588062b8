#pragma once

#include <foldspace/assets/texture.hpp>
#include <foldspace/core/result.hpp>

#include <filesystem>
#include <optional>

/// Quake's and Half-Life's archives of textures. A path names one texture as if the archive were a folder:
/// "walls.wad/brick".
namespace fold {

/// Whether a path names a texture inside an archive.
bool is_in_wad(const std::filesystem::path& path);

/// In lower case.
Result<std::vector<std::string>> wad_texture_names(const std::filesystem::path& wad);

/// The file whose colours a Quake archive uses if it holds none: palette.lmp beside it or in gfx/, there or one folder
/// up.
std::optional<std::filesystem::path> palette_beside(const std::filesystem::path& wad);
/// Whether an archive's colours are known. If not, its textures are grey.
bool has_palette(const std::filesystem::path& wad);

/// If its name starts with "{", the palette's last colour is clear.
Result<Image> read_wad_texture(const std::filesystem::path& path);

/// The files that reading it depends on.
std::vector<std::filesystem::path> files_behind_wad_texture(const std::filesystem::path& path);

} // namespace fold
