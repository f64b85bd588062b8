#pragma once

#include <foldspace/render/window.hpp>

#include <SDL.h>

namespace fold::game {

/// An SDL window for a renderer to present to.
class Window {
public:
    /// Starts SDL. Only one may be open. Create the renderer first, since that may add a Vulkan driver. Where Vulkan
    /// cannot present, OpenGL is used only with `accelerated` or on Wayland: a second software driver may clash with
    /// the first.
    static Result<Window> open(const uvec2& size, bool full_screen, bool accelerated);

    /// In pixels.
    uvec2 size() const;
    bool minimised() const;
    void set_title(const std::string& title);
    void set_full_screen(bool full);

    /// For `Renderer::attach`. The window must not move afterwards.
    WindowDef for_renderer();
    /// For where Vulkan cannot present.
    Result<> show(const Image& picture);

    void capture_mouse(bool captured);
    bool has_mouse() const { return SDL_GetRelativeMouseMode() == SDL_TRUE; }
    /// Pointer events come in the window system's units, which may be larger than pixels.
    vec2 in_pixels(const vec2& point) const;

private:
    struct Closer {
        void operator()(SDL_Window* window) const;
        void operator()(SDL_Renderer* renderer) const { SDL_DestroyRenderer(renderer); }
        void operator()(SDL_Texture* texture) const { SDL_DestroyTexture(texture); }
    };

    std::unique_ptr<SDL_Window, Closer> window_;
    std::unique_ptr<SDL_Renderer, Closer> renderer_;
    std::unique_ptr<SDL_Texture, Closer> texture_;
    uvec2 texture_size_{0};
    bool accelerated_ = false;
    std::string title_;
};

} // namespace fold::game
