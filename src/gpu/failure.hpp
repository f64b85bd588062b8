#pragma once

#include <foldspace/core/result.hpp>

#include <vulkan/vulkan_core.h>

#include <stdexcept>

namespace fold::gpu {

/// Any Vulkan call can fail, and no frame can go on after it. So this layer throws, and its user catches once.
class Failure : public std::runtime_error {
public:
    Failure(std::string code, const std::string& message) : std::runtime_error(message), code_(std::move(code)) {}
    Error error() const { return {code_, what()}; }

private:
    std::string code_;
};

/// Throws unless the call succeeded. `doing` completes "while …".
void check(VkResult result, const char* doing);

} // namespace fold::gpu
