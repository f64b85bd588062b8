#include "gpu/check.hpp"

#include <fmt/core.h>

namespace fold::gpu {

void check(VkResult result, const char* doing) {
    if (result >= VK_SUCCESS) return;
    switch (result) {
    case VK_ERROR_DEVICE_LOST:
        throw Failure("device-lost", fmt::format("The GPU was lost while {}. Its driver may have been reset: save "
                                                 "your work and start the program again.",
                                                 doing));
    case VK_ERROR_OUT_OF_DEVICE_MEMORY:
    case VK_ERROR_OUT_OF_HOST_MEMORY:
    case VK_ERROR_TOO_MANY_OBJECTS:
        throw Failure("out-of-video-memory", fmt::format("Video memory ran out while {}. Use a smaller picture or "
                                                         "smaller textures, or close other programs.",
                                                         doing));
    default:
        throw Failure("gpu-failure", fmt::format("Vulkan failed with code {} while {}. Try a newer driver.",
                                                 static_cast<int>(result), doing));
    }
}

} // namespace fold::gpu
