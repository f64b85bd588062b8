#pragma once

#include "render/common/loading.hpp"
#include "render/common/recording.hpp"

namespace fold::render {

/// An image on its way to the GPU, some rows in each update.
class ImageUpload {
public:
    /// `bytes` must last until it is done. Texels of four bytes give the first level, which is halved for the others.
    /// Blocks give every level, one after another.
    ImageUpload(const gpu::ImageDef& def, std::span<const std::byte> bytes) : def_(def), unsent_(bytes) {}

    /// Sends as much as the update admits. Returns the image once it is whole, and an empty one before.
    gpu::Image send(const Recording& recording, Loading& loading);

private:
    gpu::ImageDef def_;
    std::span<const std::byte> unsent_;
    gpu::Image image_;
    uint level_ = 0;
    uint row_ = 0; ///< Of that level, in texels.
};

} // namespace fold::render
