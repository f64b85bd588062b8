#pragma once

#include <foldspace/assets/texture.hpp>
#include <foldspace/core/result.hpp>

#include <SDL.h>

namespace fold::player {

/// An SDL window that shows a picture, stretched to fill it, with text on top.
class Window {
public:
    /// Starts SDL. Only one may be open. Without `accelerated` no OpenGL is loaded, except on Wayland: that would be a
    /// second software driver, whose libraries may clash with the first's.
    static Result<Window> open(const uvec2& size, bool full_screen, bool accelerated);

    /// In pixels.
    uvec2 size() const;
    bool minimised() const;
    void set_title(const std::string& title);
    void toggle_full_screen();

    Result<> show(const Image& picture);
    /// Text is placed in points: pixels at the size that suits the window. Only ASCII is drawn.
    ivec2 size_in_points() const { return ivec2(size()) / text_scale(); }
    static int text_width(std::string_view text);
    void draw_text(const ivec2& corner, std::string_view text, SDL_Color colour);
    void fill(const ivec2& corner, const ivec2& extent, SDL_Color colour);
    void present();

    static constexpr int line_height = 12;

private:
    struct Closer {
        void operator()(SDL_Window* window) const;
        void operator()(SDL_Renderer* renderer) const { SDL_DestroyRenderer(renderer); }
        void operator()(SDL_Texture* texture) const { SDL_DestroyTexture(texture); }
    };

    int text_scale() const;

    std::unique_ptr<SDL_Window, Closer> window_;
    std::unique_ptr<SDL_Renderer, Closer> renderer_;
    std::unique_ptr<SDL_Texture, Closer> texture_;
    uvec2 texture_size_{0};
    std::string title_;
};

} // namespace fold::player
