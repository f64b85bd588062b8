#pragma once

#include "gpu/commands.hpp"

#include <array>

namespace fold::gpu {

/// A window's surface and its images. It makes the images again when the window changes, and the surface when that is
/// lost.
class Swapchain {
public:
    /// Gives a new surface, which the swapchain then owns, or null.
    using MakeSurface = std::function<VkSurfaceKHR(VkInstance)>;
    /// Fills one of the window's images. It is a storage image where the window allows that.
    using Compose = std::function<void(Commands&, const Image&)>;

    Swapchain(Device& device, MakeSurface make_surface);
    Swapchain(const Swapchain&) = delete;
    Swapchain& operator=(const Swapchain&) = delete;
    ~Swapchain();

    /// False if no surface could be made, or the device cannot show pictures on it.
    bool is_usable() const { return surface_ != VK_NULL_HANDLE; }

    /// Queues a picture, and waits only if two are queued already. `size` is the window's
    /// where the surface leaves that open. Nothing is shown while the window has no area or takes no pictures.
    void present(VkExtent2D size, bool vsync, const Compose& compose);

private:
    struct Turn {
        explicit Turn(Device& device) : commands(device) {}

        Commands commands;
        VkSemaphore acquired = VK_NULL_HANDLE;
    };

    void open_surface();
    void close_surface();
    void drop_images();
    /// Brings the images into line with the window. Returns what the surface said, or `VK_NOT_READY` for no area.
    VkResult fit(VkExtent2D size, bool vsync);
    VkResult try_to_present(VkExtent2D size, bool vsync, const Compose& compose);
    VkSemaphore make_semaphore() const;

    Device& device_;
    MakeSurface make_surface_;
    VkSurfaceKHR surface_ = VK_NULL_HANDLE;
    VkFormat format_ = VK_FORMAT_UNDEFINED;
    VkSwapchainKHR swapchain_ = VK_NULL_HANDLE;
    VkExtent2D extent_{};
    VkExtent2D asked_size_{};
    bool vsync_ = true;
    bool suspect_ = false; ///< The window may have changed size.
    std::vector<Image> images_;
    std::vector<VkSemaphore> drawn_; ///< By image.
    std::array<Turn, 2> turns_{Turn(device_), Turn(device_)};
    std::size_t turn_ = 0;
};

} // namespace fold::gpu
