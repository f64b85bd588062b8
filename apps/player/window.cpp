#include "window.hpp"

#include <SDL_vulkan.h>
#include <fmt/core.h>
#include <glm/gtc/color_space.hpp>
#include <stb_easy_font.h>

#include <utility>

namespace fold::player {
namespace {

tl::unexpected<Error> sdl_failure(std::string_view what) {
    return fail("no-window", fmt::format("Cannot {}: {}.", what, SDL_GetError()));
}

/// The font has nothing else. Each other character becomes one question mark.
std::string to_ascii(std::string_view text) {
    std::string ascii;
    for (const char letter : text) {
        const auto byte = static_cast<unsigned char>(letter);
        if ((byte & 0xC0) != 0x80) ascii += byte >= ' ' && byte <= '~' ? letter : '?';
    }
    return ascii;
}

} // namespace

void Window::Closer::operator()(SDL_Window* window) const {
    SDL_DestroyWindow(window);
    SDL_Quit();
}

Result<Window> Window::open(const uvec2& size, bool full_screen, bool accelerated) {
    SDL_SetHint(SDL_HINT_RENDER_SCALE_QUALITY, "linear");
    // Left to choose, SDL falls back on a driver that shows nothing.
    SDL_SetHintWithPriority(SDL_HINT_VIDEODRIVER, "x11,wayland", SDL_HINT_DEFAULT);
    if (SDL_Init(SDL_INIT_VIDEO) != 0)
        return fail("no-display",
                    fmt::format("There is no display to play on: {}. foldspace render needs none.", SDL_GetError()));
    // On Wayland, SDL can show nothing without OpenGL.
    accelerated = accelerated || std::string_view(SDL_GetCurrentVideoDriver()) == "wayland";
    if (!accelerated) SDL_SetHint(SDL_HINT_FRAMEBUFFER_ACCELERATION, "0");
    // A machine with no way to reach gamepads can still be played on.
    SDL_InitSubSystem(SDL_INIT_GAMECONTROLLER);
    Window window;
    const Uint32 flags =
        SDL_WINDOW_RESIZABLE | SDL_WINDOW_ALLOW_HIGHDPI | (full_screen ? SDL_WINDOW_FULLSCREEN_DESKTOP : 0);
    for (const Uint32 vulkan : {Uint32{SDL_WINDOW_VULKAN}, Uint32{0}})
        if (!window.window_)
            window.window_.reset(SDL_CreateWindow("Foldspace", SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED,
                                                  static_cast<int>(size.x), static_cast<int>(size.y), flags | vulkan));
    if (!window.window_) return sdl_failure("open a window");
    window.accelerated_ = accelerated;
    SDL_StopTextInput();
    return window;
}

uvec2 Window::size() const {
    ivec2 size(1);
    SDL_GetWindowSizeInPixels(window_.get(), &size.x, &size.y);
    return glm::max(size, 1);
}

bool Window::minimised() const {
    return (SDL_GetWindowFlags(window_.get()) & (SDL_WINDOW_MINIMIZED | SDL_WINDOW_HIDDEN)) != 0;
}

void Window::set_title(const std::string& title) {
    if (std::exchange(title_, title) != title) SDL_SetWindowTitle(window_.get(), title.c_str());
}

void Window::toggle_full_screen() {
    const bool full = (SDL_GetWindowFlags(window_.get()) & SDL_WINDOW_FULLSCREEN) != 0;
    SDL_SetWindowFullscreen(window_.get(), full ? 0 : SDL_WINDOW_FULLSCREEN_DESKTOP);
}

WindowDef Window::for_renderer() {
    const auto make_surface = [this](void* instance) -> void* {
        VkSurfaceKHR surface = nullptr;
        const bool made =
            SDL_Vulkan_CreateSurface(window_.get(), static_cast<VkInstance>(instance), &surface) == SDL_TRUE;
        return made ? surface : nullptr;
    };
    return {make_surface, [this](const Image& picture) { return show(picture); }};
}

Result<> Window::show(const Image& picture) {
    if (!renderer_)
        renderer_.reset(
            SDL_CreateRenderer(window_.get(), -1, accelerated_ ? SDL_RENDERER_PRESENTVSYNC : SDL_RENDERER_SOFTWARE));
    if (!renderer_) return sdl_failure("draw in the window");
    const auto width = static_cast<int>(picture.width);
    if (const uvec2 wanted(picture.width, picture.height); std::exchange(texture_size_, wanted) != wanted)
        texture_.reset(SDL_CreateTexture(renderer_.get(), SDL_PIXELFORMAT_RGBA32, SDL_TEXTUREACCESS_STREAMING, width,
                                         static_cast<int>(picture.height)));
    if (!texture_ || SDL_UpdateTexture(texture_.get(), nullptr, picture.rgba.data(), width * 4) != 0 ||
        SDL_RenderCopy(renderer_.get(), texture_.get(), nullptr, nullptr) != 0)
        return sdl_failure("show the picture");
    SDL_RenderPresent(renderer_.get());
    return {};
}

int Window::text_scale() const {
    return std::max(1, static_cast<int>(std::min(size().x / 600, size().y / 350)));
}

int Window::text_width(std::string_view text) {
    return stb_easy_font_width(to_ascii(text).data());
}

void Window::draw_text(const ivec2& corner, std::string_view text, SDL_Color colour) {
    struct Corner {
        float x, y, z;
        std::uint32_t colour;
    };
    using Quad = std::array<Corner, 4>;
    constexpr std::size_t most_quads_in_a_letter = 16;
    std::vector<Quad> quads(text.size() * most_quads_in_a_letter);
    quads.resize(static_cast<std::size_t>(
        stb_easy_font_print(static_cast<float>(corner.x), static_cast<float>(corner.y), to_ascii(text).data(), nullptr,
                            quads.data(), static_cast<int>(quads.size() * sizeof(Quad)))));
    for (const Quad& quad : quads) add_quad({quad[0].x, quad[0].y}, {quad[2].x, quad[2].y}, colour);
}

void Window::fill(const ivec2& corner, const ivec2& extent, SDL_Color colour) {
    add_quad(corner, corner + extent, colour);
}

void Window::add_quad(vec2 low, vec2 high, SDL_Color colour) {
    const auto scale = static_cast<float>(text_scale());
    const vec4 encoded = vec4(colour.r, colour.g, colour.b, colour.a) / 255.0F;
    quads_.push_back({.min = low * scale, .max = high * scale, .color = glm::convertSRGBToLinear(encoded)});
}

fold::Overlay Window::take_quads() {
    return std::exchange(quads_, {});
}

} // namespace fold::player
