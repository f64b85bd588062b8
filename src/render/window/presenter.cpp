#include "render/window/presenter.hpp"

#include "render/common/images.hpp"

// Error "no-window": A window cannot be opened or drawn in.

namespace fold::render {

bool Presenter::attach(WindowDef window) {
    swapchain_.reset();
    window_ = std::move(window);
    if (window_.make_surface)
        swapchain_.emplace(
            device_, [this](VkInstance instance) { return static_cast<VkSurfaceKHR>(window_.make_surface(instance)); });
    return is_direct();
}

gpu::Image Presenter::compose(gpu::Commands& commands, const Backdrop& backdrop, const Overlay& overlay) {
    if (backdrop.picture && overlay.empty()) return backdrop.picture;
    const Recording recording{commands, programs_, scratch_};
    gpu::Image composed = recording.scratch_image(backdrop.size, picture_format);
    if (backdrop.picture)
        commands.copy(backdrop.picture, composed);
    else
        commands.clear(composed, opaque_black);
    overlay_pass_.draw(recording, overlay, composed);
    return composed;
}

void Presenter::present(const Backdrop& backdrop, const Overlay& overlay, bool vsync) {
    if (is_direct())
        swapchain_->present({backdrop.size.x, backdrop.size.y}, vsync,
                            [&](gpu::Commands& commands) { return compose(commands, backdrop, overlay); });
    // A surface that was lost may have no successor.
    if (is_direct()) return;
    if (!window_.show_pixels)
        throw Failure("no-window", "There is no window that the device can present to. Create the renderer with "
                                   "`presents`, and attach a window that makes a surface or shows pixels.");
    if (const Result<> shown = window_.show_pixels(read_back(backdrop, overlay)); !shown)
        throw Failure("no-window", shown.error().message);
}

Image Presenter::read_back(const Backdrop& backdrop, const Overlay& overlay) {
    const std::size_t bytes = std::size_t{backdrop.size.x} * backdrop.size.y * 4;
    if (host_.size() != std::max<VkDeviceSize>(bytes, gpu::Buffer::min_size))
        host_ = gpu::Buffer(device_, bytes, gpu::Memory::host);
    reading_.begin();
    reading_.copy(compose(reading_, backdrop, overlay), host_);
    reading_.submit();
    reading_.wait();
    const auto* pixels = reinterpret_cast<const std::uint8_t*>(host_.mapped());
    return {backdrop.size.x, backdrop.size.y, {pixels, pixels + bytes}};
}

} // namespace fold::render
