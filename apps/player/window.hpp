#pragma once

#include <foldspace/assets/overlay.hpp>
#include <foldspace/render/window.hpp>

#include <SDL.h>

namespace fold::player {

/// An SDL window for a renderer to present to, and the quads of the text on top.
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
    void toggle_full_screen();

    /// For `Renderer::attach`. The window must not move afterwards.
    WindowDef for_renderer();

    /// Text is placed in points: pixels at the size that suits the window. Only ASCII is drawn.
    ivec2 size_in_points() const { return ivec2(size()) / text_scale(); }
    static int text_width(std::string_view text);
    void draw_text(const ivec2& corner, std::string_view text, SDL_Color colour);
    void fill(const ivec2& corner, const ivec2& extent, SDL_Color colour);
    /// What has been drawn since the last call.
    fold::Overlay take_quads();

    static constexpr int line_height = 12;

private:
    struct Closer {
        void operator()(SDL_Window* window) const;
        void operator()(SDL_Renderer* renderer) const { SDL_DestroyRenderer(renderer); }
        void operator()(SDL_Texture* texture) const { SDL_DestroyTexture(texture); }
    };

    int text_scale() const;
    void add_quad(vec2 low, vec2 high, SDL_Color colour);
    /// For where Vulkan cannot present.
    Result<> show(const Image& picture);

    std::unique_ptr<SDL_Window, Closer> window_;
    std::unique_ptr<SDL_Renderer, Closer> renderer_;
    std::unique_ptr<SDL_Texture, Closer> texture_;
    uvec2 texture_size_{0};
    bool accelerated_ = false;
    std::string title_;
    fold::Overlay quads_;
};

} // namespace fold::player
