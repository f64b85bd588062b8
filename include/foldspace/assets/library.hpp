#pragma once

#include <foldspace/assets/model.hpp>
#include <foldspace/core/result.hpp>

#include <filesystem>
#include <string_view>

namespace fold {

/// Reads each file once, however its path is spelt, for as long as something holds the result.
/// Any thread may call it, and different files load in parallel.
class AssetLibrary {
public:
    AssetLibrary();
    /// Without `keeps_pixels` a large image holds only its file's bytes, and the renderer decodes it when it loads it.
    explicit AssetLibrary(bool keeps_pixels);
    AssetLibrary(const AssetLibrary&) = delete;
    AssetLibrary& operator=(const AssetLibrary&) = delete;
    ~AssetLibrary();

    bool keeps_pixels() const;

    /// A .gltf or .glb file. A file that is not there gives the code "missing-file", here and below.
    Result<std::shared_ptr<const Model>> model(const std::filesystem::path& path);
    /// A PNG, JPEG, WebP, TGA or BMP file.
    Result<std::shared_ptr<const Image>> image(const std::filesystem::path& path);
    /// A Radiance .hdr or OpenEXR file, or an eight-bit image taken as sRGB.
    Result<std::shared_ptr<const HdrImage>> hdr_image(const std::filesystem::path& path);
    /// A material graph in a file of its own.
    Result<std::shared_ptr<const MaterialGraph>> graph(const std::filesystem::path& path);
    /// A material graph from its JSON, whose textures' paths are relative to `folder`.
    Result<std::shared_ptr<const MaterialGraph>> graph(std::string_view json, const std::filesystem::path& folder);

    /// Makes the next request for a file, or for a model or graph that uses it, read it again.
    void forget(const std::filesystem::path& path);

private:
    struct State;
    std::unique_ptr<State> state_;
};

} // namespace fold
