#include "faulty_driver.hpp"

#include <dlfcn.h>
#include <vulkan/vulkan_core.h>

#include <atomic>
#include <cstdint>
#include <cstring>

namespace fold::test::faulty_driver {
namespace {

constexpr std::int64_t never = INT64_MAX;

std::atomic<std::int64_t> allocations_left = never;
std::atomic<std::int64_t> calls_left = never;
std::atomic<int> live = 0;
std::atomic<std::uint32_t> full_type = UINT32_MAX;
std::atomic<bool> lists_old_gpu = false;
std::atomic<VkResult> next_image = VK_SUCCESS;
std::atomic<bool> minimised = false;
std::atomic<bool> forbids_stores = false;
std::atomic<int> presents = 0;

/// No driver ever sees this handle: nothing more is asked of a device that lacks Vulkan 1.3.
VkPhysicalDevice old_gpu() {
    return reinterpret_cast<VkPhysicalDevice>(&lists_old_gpu);
}

template <class Function>
Function real(const char* name) {
    return reinterpret_cast<Function>(dlsym(RTLD_NEXT, name));
}

} // namespace

void run_out_of_memory(int after) {
    allocations_left = after;
}

void lose_device(int after) {
    calls_left = after;
}

void plug_in_old_gpu() {
    lists_old_gpu = true;
}

void fill_memory_type(unsigned type) {
    full_type = type;
}

void refuse_next_image(int result) {
    next_image = static_cast<VkResult>(result);
}

void minimise_windows() {
    minimised = true;
}

void forbid_stores_to_windows() {
    forbids_stores = true;
}

int presented() {
    return presents;
}

void mend() {
    next_image = VK_SUCCESS;
    minimised = false;
    forbids_stores = false;
    full_type = UINT32_MAX;
    lists_old_gpu = false;
    allocations_left = never;
    calls_left = never;
}

int live_allocations() {
    return live;
}

} // namespace fold::test::faulty_driver

using namespace fold::test::faulty_driver;

// NOLINTBEGIN(readability-identifier-naming,readability-inconsistent-declaration-parameter-name): Vulkan's names.

VkResult vkAllocateMemory(VkDevice device, const VkMemoryAllocateInfo* info, const VkAllocationCallbacks* allocator,
                          VkDeviceMemory* memory) {
    if (info->memoryTypeIndex == full_type || allocations_left-- <= 0) return VK_ERROR_OUT_OF_DEVICE_MEMORY;
    ++live;
    return real<PFN_vkAllocateMemory>("vkAllocateMemory")(device, info, allocator, memory);
}

void vkFreeMemory(VkDevice device, VkDeviceMemory memory, const VkAllocationCallbacks* allocator) {
    --live;
    real<PFN_vkFreeMemory>("vkFreeMemory")(device, memory, allocator);
}

VkResult vkEnumeratePhysicalDevices(VkInstance instance, std::uint32_t* count, VkPhysicalDevice* devices) {
    const auto enumerate = real<PFN_vkEnumeratePhysicalDevices>("vkEnumeratePhysicalDevices");
    const VkResult result = enumerate(instance, count, devices);
    if (!lists_old_gpu || result != VK_SUCCESS) return result;
    if (devices != nullptr) devices[*count] = old_gpu();
    ++*count;
    return result;
}

void vkGetPhysicalDeviceProperties(VkPhysicalDevice device, VkPhysicalDeviceProperties* properties) {
    if (device != old_gpu())
        return real<PFN_vkGetPhysicalDeviceProperties>("vkGetPhysicalDeviceProperties")(device, properties);
    *properties = {.apiVersion = VK_API_VERSION_1_1, .deviceType = VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU};
    std::strcpy(properties->deviceName, "Old GPU");
}

VkResult vkQueueSubmit(VkQueue queue, std::uint32_t count, const VkSubmitInfo* infos, VkFence fence) {
    if (calls_left-- <= 0) return VK_ERROR_DEVICE_LOST;
    return real<PFN_vkQueueSubmit>("vkQueueSubmit")(queue, count, infos, fence);
}

VkResult vkWaitForFences(VkDevice device, std::uint32_t count, const VkFence* fences, VkBool32 all,
                         std::uint64_t timeout) {
    const VkResult result = real<PFN_vkWaitForFences>("vkWaitForFences")(device, count, fences, all, timeout);
    return calls_left-- <= 0 ? VK_ERROR_DEVICE_LOST : result;
}

VkResult vkAcquireNextImageKHR(VkDevice device, VkSwapchainKHR swapchain, std::uint64_t timeout, VkSemaphore semaphore,
                               VkFence fence, std::uint32_t* index) {
    if (const VkResult refusal = next_image.exchange(VK_SUCCESS); refusal != VK_SUCCESS) return refusal;
    return real<PFN_vkAcquireNextImageKHR>("vkAcquireNextImageKHR")(device, swapchain, timeout, semaphore, fence,
                                                                    index);
}

VkResult vkGetPhysicalDeviceSurfaceCapabilitiesKHR(VkPhysicalDevice device, VkSurfaceKHR surface,
                                                   VkSurfaceCapabilitiesKHR* capabilities) {
    const VkResult result = real<PFN_vkGetPhysicalDeviceSurfaceCapabilitiesKHR>(
        "vkGetPhysicalDeviceSurfaceCapabilitiesKHR")(device, surface, capabilities);
    if (forbids_stores) capabilities->supportedUsageFlags &= ~VK_IMAGE_USAGE_STORAGE_BIT;
    if (minimised) capabilities->currentExtent = {0, 0};
    return result;
}

VkResult vkQueuePresentKHR(VkQueue queue, const VkPresentInfoKHR* info) {
    ++presents;
    return real<PFN_vkQueuePresentKHR>("vkQueuePresentKHR")(queue, info);
}

void vkDestroyDevice(VkDevice device, const VkAllocationCallbacks* allocator) {
    if (calls_left <= 0) calls_left = never;
    real<PFN_vkDestroyDevice>("vkDestroyDevice")(device, allocator);
}

// NOLINTEND(readability-identifier-naming,readability-inconsistent-declaration-parameter-name)
