#pragma once

#include "render/common/pass.hpp"

#include <foldspace/assets/overlay.hpp>

namespace fold::render {

/// Draws overlays. It keeps each of their images on the GPU for as long as the image lives.
class OverlayPass {
public:
    /// Fills the target. The picture has the target's size, or is empty for black.
    void draw(const Recording& recording, const Overlay& overlay, const gpu::Image& picture, const gpu::Image& target);

private:
    const gpu::Image& uploaded(const Recording& recording, const std::shared_ptr<const Image>& image);

    struct Kept {
        std::weak_ptr<const Image> source;
        gpu::Image image;
    };
    std::map<const Image*, Kept> images_;
};

} // namespace fold::render
