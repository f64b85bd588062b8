#pragma once

#include <foldspace/assets/texture.hpp>
#include <foldspace/core/result.hpp>

#include <functional>

namespace fold {

/// How a renderer reaches a window that its caller owns. Both are called on the thread that is using the renderer.
struct WindowDef {
    /// Takes a `VkInstance`, and returns a new `VkSurfaceKHR` of the window, or null. The renderer owns the surface,
    /// and asks for another if it is lost. Every kind of surface that the drivers know is enabled.
    std::function<void*(void* instance)> make_surface;
    /// For where the device cannot present to the window: shows a picture that has been read back. It may be empty.
    std::function<Result<>(const Image& picture)> show_pixels;
};

} // namespace fold
