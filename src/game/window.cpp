#include "game/window.hpp"

#include <SDL_vulkan.h>
#include <fmt/core.h>

#include <utility>

namespace fold::game {
namespace {

tl::unexpected<Error> sdl_failure(std::string_view what) {
    return fail("no-window", fmt::format("Cannot {}: {}.", what, SDL_GetError()));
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

void Window::set_full_screen(bool full) {
    if (full != ((SDL_GetWindowFlags(window_.get()) & SDL_WINDOW_FULLSCREEN) != 0))
        SDL_SetWindowFullscreen(window_.get(), full ? SDL_WINDOW_FULLSCREEN_DESKTOP : 0);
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

void Window::capture_mouse(bool captured) {
    if (captured != has_mouse()) SDL_SetRelativeMouseMode(captured ? SDL_TRUE : SDL_FALSE);
}

vec2 Window::in_pixels(const vec2& point) const {
    ivec2 units(1);
    SDL_GetWindowSize(window_.get(), &units.x, &units.y);
    return point * vec2(size()) / vec2(glm::max(units, 1));
}

} // namespace fold::game
