#pragma once

#include <foldspace/assets/texture.hpp>

#include <vulkan/vulkan_core.h>

namespace fold::render {

/// What a texture's channels mean.
enum class Content { color, data, normals };

/// An image and its mipmaps in blocks of 4 by 4 pixels.
struct Blocks {
    VkFormat format = VK_FORMAT_UNDEFINED;
    std::vector<std::size_t> starts; ///< Of each level.
    std::string bytes;
};

/// BC1, or BC3 if any pixel is not opaque, or for normals BC5, which has no Z. The result is cached on disk by the
/// image's content. Any thread may call it.
Blocks compress(const Image& image, Content content);

} // namespace fold::render
