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

void Presenter::compose(gpu::Commands& commands, const Backdrop& backdrop, const Overlay& overlay,
                        const gpu::Image& target) {
    overlay_pass_.draw({commands, programs_, scratch_}, overlay, backdrop.picture, target);
}

gpu::Image Presenter::composed(gpu::Commands& commands, const Backdrop& backdrop, const Overlay& overlay) {
    if (backdrop.picture && overlay.empty()) return backdrop.picture;
    gpu::Image target = scratch_.image(commands, {backdrop.size.x, backdrop.size.y, picture_format});
    compose(commands, backdrop, overlay, target);
    return target;
}

void Presenter::present(const Backdrop& backdrop, const Overlay& overlay, bool vsync) {
    const auto fill = [&](gpu::Commands& commands, const gpu::Image& window) {
        const uvec2 size = size_of(window);
        if (size == backdrop.size && window.def().use == gpu::ImageUse::storage)
            compose(commands, backdrop, overlay, window);
        else
            commands.stretch(composed(commands, backdrop, overlay), window, {{0, 0}, {size.x, size.y}});
    };
    if (is_direct()) swapchain_->present({backdrop.size.x, backdrop.size.y}, vsync, fill);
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
    reading_.copy(composed(reading_, backdrop, overlay), host_);
    reading_.submit();
    reading_.wait();
    const auto* pixels = reinterpret_cast<const std::uint8_t*>(host_.mapped());
    return {backdrop.size.x, backdrop.size.y, {pixels, pixels + bytes}};
}

} // namespace fold::render
