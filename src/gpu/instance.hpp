#pragma once

#include "gpu/check.hpp"

#include <mutex>
#include <vector>

namespace fold::gpu {

/// The features that the renderer needs, chained as Vulkan takes them.
struct Features {
    VkPhysicalDeviceVulkan13Features v13{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES};
    VkPhysicalDeviceVulkan12Features v12{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES, .pNext = &v13};
    VkPhysicalDeviceFeatures2 v10{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2, .pNext = &v12};

    Features() = default;
    Features(const Features&) = delete;
    Features& operator=(const Features&) = delete;

    std::vector<std::pair<const char*, VkBool32*>> required();
};

/// A Vulkan instance, and the best of its devices that has all we need.
class Instance {
public:
    /// `wanted` is part of a device's name, or empty. With `presents`, every kind of surface that the drivers know can
    /// be made.
    Instance(const std::string& wanted, bool validate, bool presents);
    Instance(const Instance&) = delete;
    Instance& operator=(const Instance&) = delete;
    ~Instance();

    VkInstance handle() const { return instance_; }
    /// Whether surfaces can be made, and the device has swapchains.
    bool can_present() const;
    VkPhysicalDevice physical() const { return physical_; }
    std::uint32_t queue_family() const { return queue_family_; }
    /// Says which GPU was refused and why, if a device that may be slower was taken in its place. Otherwise it is
    /// empty.
    const std::string& warning() const { return warning_; }
    /// Throws if validation has said anything since the last call.
    void check_validation();

private:
    void open(bool validate, std::string& report);
    void choose(const std::string& wanted, std::string& report);
    void close();

    VkInstance instance_ = VK_NULL_HANDLE;
    VkDebugUtilsMessengerEXT messenger_ = VK_NULL_HANDLE;
    VkPhysicalDevice physical_ = VK_NULL_HANDLE;
    std::uint32_t queue_family_ = 0;
    bool presents_;
    bool has_surfaces_ = false;
    std::string warning_;
    std::mutex mutex_;
    std::string messages_;
};

} // namespace fold::gpu
