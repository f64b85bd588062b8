#pragma once

#include <foldspace/assets/library.hpp>

namespace fold {

/// Reads the default scene of a .gltf or .glb file. Images in files of their own come through `library`.
Result<Model> read_gltf(const std::filesystem::path& path, AssetLibrary& library);

/// The same, given the file's content.
Result<Model> import_gltf(std::string bytes, const std::filesystem::path& path, AssetLibrary& library);

} // namespace fold
