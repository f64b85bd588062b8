#pragma once

#include "gpu/swapchain.hpp"
#include "render/window/overlay_pass.hpp"

#include <foldspace/render/window.hpp>

namespace fold::render {

/// What an overlay is drawn on: a finished picture, or else black.
struct Backdrop {
    gpu::Image picture;
    uvec2 size{0};
};

/// Takes finished pictures, with their overlays, to a window or to the host.
class Presenter {
public:
    Presenter(gpu::Device& device, Programs& programs, gpu::Scratch& scratch)
        : device_(device), programs_(programs), scratch_(scratch) {}

    /// Returns `is_direct`.
    bool attach(WindowDef window);
    /// Whether pictures reach the window without being read back.
    bool is_direct() const { return swapchain_ && swapchain_->is_usable(); }

    /// Throws "no-window" if nothing can show the picture.
    void present(const Backdrop& backdrop, const Overlay& overlay, bool vsync);
    /// Waits for the GPU.
    Image read_back(const Backdrop& backdrop, const Overlay& overlay);
    /// Records the backdrop and the overlay into an image of the backdrop's size.
    void compose(gpu::Commands& commands, const Backdrop& backdrop, const Overlay& overlay, const gpu::Image& target);

private:
    gpu::Image composed(gpu::Commands& commands, const Backdrop& backdrop, const Overlay& overlay);

    gpu::Device& device_;
    Programs& programs_;
    gpu::Scratch& scratch_;
    OverlayPass overlay_pass_;
    WindowDef window_;
    std::optional<gpu::Swapchain> swapchain_;
    gpu::Commands reading_{device_};
    gpu::Buffer host_;
};

} // namespace fold::render
