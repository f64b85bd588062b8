#pragma once

#include "core/failure.hpp"

#include <vulkan/vulkan_core.h>

namespace fold::gpu {

/// Any Vulkan call can fail, and no frame can go on after it. So this throws a `Failure` unless the call succeeded, and
/// the layer's user catches once. `doing` completes "while …".
void check(VkResult result, const char* doing);

} // namespace fold::gpu
