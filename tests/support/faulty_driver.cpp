#include "faulty_driver.hpp"

#include <dlfcn.h>
#include <vulkan/vulkan_core.h>

#include <atomic>
#include <cstdint>

namespace fold::test::faulty_driver {
namespace {

constexpr std::int64_t never = INT64_MAX;

std::atomic<std::int64_t> allocations_left = never;
std::atomic<std::int64_t> calls_left = never;
std::atomic<int> live = 0;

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

void mend() {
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
    if (allocations_left-- <= 0) return VK_ERROR_OUT_OF_DEVICE_MEMORY;
    ++live;
    return real<PFN_vkAllocateMemory>("vkAllocateMemory")(device, info, allocator, memory);
}

void vkFreeMemory(VkDevice device, VkDeviceMemory memory, const VkAllocationCallbacks* allocator) {
    --live;
    real<PFN_vkFreeMemory>("vkFreeMemory")(device, memory, allocator);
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

void vkDestroyDevice(VkDevice device, const VkAllocationCallbacks* allocator) {
    if (calls_left <= 0) calls_left = never;
    real<PFN_vkDestroyDevice>("vkDestroyDevice")(device, allocator);
}

// NOLINTEND(readability-identifier-naming,readability-inconsistent-declaration-parameter-name)
