#pragma once

#include "render/common/image_upload.hpp"
#include "render/common/shared_cache.hpp"
#include "render/world/compression.hpp"

#include <set>

namespace fold::render {

/// One image as materials sample it.
struct StoredTexture {
    std::shared_ptr<const Image> source;
    Content content = Content::color;
    std::optional<BackgroundJob<Blocks>> compressing;
    std::optional<BackgroundJob<Image>> decoding; ///< For an exact one whose source has no pixels.
    gpu::Image image;                             ///< Empty until it is loaded.

    // While it is being sent: what a worker has made, and how far it has got.
    Blocks blocks;
    Image decoded;
    std::optional<ImageUpload> upload;

    bool is_on_a_worker() const { return compressing || decoding; }
    /// Returns whether it is loaded now.
    bool load(const Recording& recording, Loading& loading);
    /// Waits for the worker, if there is one.
    void begin_upload();
};

/// The materials' images on the GPU, each kept for as long as something uses it.
class Textures {
public:
    /// Starts compressing it if it is new and worth that. One with no `content` is read by a graph, as raw numbers.
    std::shared_ptr<StoredTexture> get(const gpu::Device& device, const Texture& texture,
                                       std::optional<Content> content, const Loading& loading);
    /// From now on, `get` leaves this image exact. Returns false if that is no change.
    bool make_screen(const std::shared_ptr<const Image>& image);
    /// Shows a picture of the same size wherever a screen is a texture.
    void replace(const Recording& recording, const Image& screen, const gpu::Image& picture) const;

private:
    using Key = std::tuple<const Image*, Content, bool>; ///< The last is whether it is compressed.

    SharedCache<Key, StoredTexture> stored_;
    std::set<std::weak_ptr<const Image>, std::owner_less<>> screens_;
};

} // namespace fold::render
