#include "gpu/swapchain.hpp"

#include <algorithm>
#include <utility>

namespace fold::gpu {
namespace {

/// A window that nobody can see may never give an image back.
constexpr std::uint64_t max_acquiring_nanoseconds = 1'000'000'000;
/// A window that is being dragged larger can outdate one set of images after another.
constexpr int max_attempts = 3;
constexpr const char* presenting = "showing a picture";

bool same_extent(VkExtent2D one, VkExtent2D other) {
    return one.width == other.width && one.height == other.height;
}

/// Pictures are encoded already, so the format must not encode them again.
VkFormat choose_format(VkPhysicalDevice device, VkSurfaceKHR surface) {
    std::uint32_t count = 0;
    if (vkGetPhysicalDeviceSurfaceFormatsKHR(device, surface, &count, nullptr) < VK_SUCCESS) count = 0;
    std::vector<VkSurfaceFormatKHR> offered(count);
    if (count > 0) vkGetPhysicalDeviceSurfaceFormatsKHR(device, surface, &count, offered.data());
    for (const VkFormat wanted : {VK_FORMAT_B8G8R8A8_UNORM, VK_FORMAT_R8G8B8A8_UNORM,
                                  VK_FORMAT_A2R10G10B10_UNORM_PACK32, VK_FORMAT_A2B10G10R10_UNORM_PACK32})
        for (const auto& [format, colors] : offered)
            if (format == wanted && colors == VK_COLOR_SPACE_SRGB_NONLINEAR_KHR) return format;
    return VK_FORMAT_UNDEFINED;
}

VkPresentModeKHR choose_mode(VkPhysicalDevice device, VkSurfaceKHR surface, bool vsync) {
    std::uint32_t count = 0;
    if (vsync || vkGetPhysicalDeviceSurfacePresentModesKHR(device, surface, &count, nullptr) < VK_SUCCESS) count = 0;
    std::vector<VkPresentModeKHR> offered(count);
    if (count > 0) vkGetPhysicalDeviceSurfacePresentModesKHR(device, surface, &count, offered.data());
    for (const VkPresentModeKHR wanted : {VK_PRESENT_MODE_IMMEDIATE_KHR, VK_PRESENT_MODE_MAILBOX_KHR})
        if (std::ranges::find(offered, wanted) != offered.end()) return wanted;
    return VK_PRESENT_MODE_FIFO_KHR;
}

bool takes_stores(VkPhysicalDevice device, const VkSurfaceCapabilitiesKHR& surface, VkFormat format) {
    VkFormatProperties3 features{VK_STRUCTURE_TYPE_FORMAT_PROPERTIES_3};
    VkFormatProperties2 chain{VK_STRUCTURE_TYPE_FORMAT_PROPERTIES_2, &features};
    vkGetPhysicalDeviceFormatProperties2(device, format, &chain);
    const VkFormatFeatureFlags2 needed =
        VK_FORMAT_FEATURE_2_STORAGE_IMAGE_BIT | VK_FORMAT_FEATURE_2_STORAGE_WRITE_WITHOUT_FORMAT_BIT;
    return (surface.supportedUsageFlags & VK_IMAGE_USAGE_STORAGE_BIT) != 0 &&
           (features.optimalTilingFeatures & needed) == needed;
}

VkExtent2D choose_extent(const VkSurfaceCapabilitiesKHR& surface, VkExtent2D asked) {
    if (surface.currentExtent.width != UINT32_MAX) return surface.currentExtent;
    return {std::min(std::max(asked.width, surface.minImageExtent.width), surface.maxImageExtent.width),
            std::min(std::max(asked.height, surface.minImageExtent.height), surface.maxImageExtent.height)};
}

} // namespace

Swapchain::Swapchain(Device& device, MakeSurface make_surface)
    : device_(device), make_surface_(std::move(make_surface)) {
    for (Turn& turn : turns_) turn.acquired = make_semaphore();
    if (make_surface_ && device.instance().can_present()) open_surface();
}

Swapchain::~Swapchain() {
    close_surface();
    for (const Turn& turn : turns_) vkDestroySemaphore(device_.handle(), turn.acquired, nullptr);
}

VkSemaphore Swapchain::make_semaphore() const {
    const VkSemaphoreCreateInfo info{VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO};
    VkSemaphore semaphore = VK_NULL_HANDLE;
    check(vkCreateSemaphore(device_.handle(), &info, nullptr, &semaphore), presenting);
    return semaphore;
}

void Swapchain::open_surface() {
    surface_ = make_surface_(device_.instance().handle());
    if (surface_ == VK_NULL_HANDLE) return;
    VkPhysicalDevice physical = device_.instance().physical();
    VkBool32 supported = VK_FALSE;
    VkSurfaceCapabilitiesKHR surface{};
    vkGetPhysicalDeviceSurfaceSupportKHR(physical, device_.queue_family(), surface_, &supported);
    if (supported == VK_TRUE) vkGetPhysicalDeviceSurfaceCapabilitiesKHR(physical, surface_, &surface);
    const bool takes_copies = (surface.supportedUsageFlags & VK_IMAGE_USAGE_TRANSFER_DST_BIT) != 0;
    format_ = takes_copies ? choose_format(physical, surface_) : VK_FORMAT_UNDEFINED;
    if (format_ == VK_FORMAT_UNDEFINED) close_surface();
}

void Swapchain::close_surface() {
    drop_images();
    if (surface_ != VK_NULL_HANDLE)
        vkDestroySurfaceKHR(device_.instance().handle(), std::exchange(surface_, VK_NULL_HANDLE), nullptr);
}

void Swapchain::drop_images() {
    if (swapchain_ == VK_NULL_HANDLE) return;
    vkDeviceWaitIdle(device_.handle());
    images_.clear();
    vkDestroySwapchainKHR(device_.handle(), std::exchange(swapchain_, VK_NULL_HANDLE), nullptr);
    for (VkSemaphore semaphore : std::exchange(drawn_, {})) vkDestroySemaphore(device_.handle(), semaphore, nullptr);
}

VkResult Swapchain::fit(VkExtent2D size, bool vsync) {
    const bool same_mode = swapchain_ != VK_NULL_HANDLE && vsync == vsync_;
    if (same_mode && same_extent(size, asked_size_) && !suspect_) return VK_SUCCESS;
    VkPhysicalDevice physical = device_.instance().physical();
    VkSurfaceCapabilitiesKHR surface{};
    if (const VkResult asked = vkGetPhysicalDeviceSurfaceCapabilitiesKHR(physical, surface_, &surface);
        asked != VK_SUCCESS)
        return asked;
    const VkExtent2D extent = choose_extent(surface, size);
    if (extent.width == 0 || extent.height == 0) return VK_NOT_READY;
    asked_size_ = size;
    suspect_ = false;
    if (same_mode && same_extent(extent, extent_)) return VK_SUCCESS;

    drop_images();
    extent_ = extent;
    vsync_ = vsync;
    const std::uint32_t most_images = surface.maxImageCount == 0 ? UINT32_MAX : surface.maxImageCount;
    // The lowest bit is the opaque mode. Every picture's alpha is 1, so the others look the same.
    const VkCompositeAlphaFlagsKHR alpha = surface.supportedCompositeAlpha & (~surface.supportedCompositeAlpha + 1);
    const VkImageUsageFlags storage = takes_stores(physical, surface, format_) ? VK_IMAGE_USAGE_STORAGE_BIT : 0;
    const VkSwapchainCreateInfoKHR info{.sType = VK_STRUCTURE_TYPE_SWAPCHAIN_CREATE_INFO_KHR,
                                        .surface = surface_,
                                        .minImageCount = std::min(std::max(surface.minImageCount, 3U), most_images),
                                        .imageFormat = format_,
                                        .imageColorSpace = VK_COLOR_SPACE_SRGB_NONLINEAR_KHR,
                                        .imageExtent = extent,
                                        .imageArrayLayers = 1,
                                        .imageUsage = VK_IMAGE_USAGE_TRANSFER_DST_BIT | storage,
                                        .preTransform = surface.currentTransform,
                                        .compositeAlpha = static_cast<VkCompositeAlphaFlagBitsKHR>(alpha),
                                        .presentMode = choose_mode(physical, surface_, vsync),
                                        .clipped = VK_TRUE};
    VkSwapchainKHR made = VK_NULL_HANDLE;
    if (const VkResult result = vkCreateSwapchainKHR(device_.handle(), &info, nullptr, &made); result != VK_SUCCESS)
        return result;
    swapchain_ = made;
    std::uint32_t count = 0;
    check(vkGetSwapchainImagesKHR(device_.handle(), swapchain_, &count, nullptr), presenting);
    std::vector<VkImage> images(count);
    check(vkGetSwapchainImagesKHR(device_.handle(), swapchain_, &count, images.data()), presenting);
    const ImageDef def{extent.width, extent.height, format_, storage != 0 ? ImageUse::storage : ImageUse::texture};
    for (VkImage image : images) images_.emplace_back(device_, def, image);
    while (drawn_.size() < count) drawn_.push_back(make_semaphore());
    return VK_SUCCESS;
}

VkResult Swapchain::try_to_present(VkExtent2D size, bool vsync, const Compose& compose) {
    if (const VkResult fitted = fit(size, vsync); fitted != VK_SUCCESS) return fitted;
    Turn& turn = turns_[turn_];
    turn.commands.wait();
    std::uint32_t index = 0;
    const VkResult acquired = vkAcquireNextImageKHR(device_.handle(), swapchain_, max_acquiring_nanoseconds,
                                                    turn.acquired, VK_NULL_HANDLE, &index);
    if (acquired != VK_SUCCESS && acquired != VK_SUBOPTIMAL_KHR) return acquired;

    turn.commands.begin();
    turn.commands.take_over(images_[index]);
    compose(turn.commands, images_[index]);
    turn.commands.hand_to_window(images_[index]);
    turn.commands.submit({.wait = turn.acquired, .signal = drawn_[index]});
    turn_ = (turn_ + 1) % turns_.size();
    const VkPresentInfoKHR info{.sType = VK_STRUCTURE_TYPE_PRESENT_INFO_KHR,
                                .waitSemaphoreCount = 1,
                                .pWaitSemaphores = &drawn_[index],
                                .swapchainCount = 1,
                                .pSwapchains = &swapchain_,
                                .pImageIndices = &index};
    const VkResult shown = vkQueuePresentKHR(device_.queue(), &info);
    suspect_ = acquired == VK_SUBOPTIMAL_KHR || shown == VK_SUBOPTIMAL_KHR;
    return shown;
}

void Swapchain::present(VkExtent2D size, bool vsync, const Compose& compose) {
    for (int attempt = 0; attempt < max_attempts && is_usable(); ++attempt) {
        const VkResult result = try_to_present(size, vsync, compose);
        if (result == VK_ERROR_OUT_OF_DATE_KHR) {
            drop_images();
        } else if (result == VK_ERROR_SURFACE_LOST_KHR) {
            close_surface();
            open_surface();
        } else {
            return check(result, presenting);
        }
    }
}

} // namespace fold::gpu
