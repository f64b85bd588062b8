#pragma once

#include <vulkan/vulkan_core.h>

namespace fold::test {

/// For `WindowDef::make_surface`: a surface that takes pictures and shows them nowhere. Null if the driver has none.
inline void* headless_surface(void* instance) {
    const auto make = reinterpret_cast<PFN_vkCreateHeadlessSurfaceEXT>(
        vkGetInstanceProcAddr(static_cast<VkInstance>(instance), "vkCreateHeadlessSurfaceEXT"));
    const VkHeadlessSurfaceCreateInfoEXT info{VK_STRUCTURE_TYPE_HEADLESS_SURFACE_CREATE_INFO_EXT};
    VkSurfaceKHR surface = VK_NULL_HANDLE;
    if (make == nullptr || make(static_cast<VkInstance>(instance), &info, nullptr, &surface) != VK_SUCCESS)
        return nullptr;
    return surface;
}

} // namespace fold::test
