#include "game/message_box.hpp"

#include "game/window.hpp"

#include <foldspace/ui/interface.hpp>

namespace fold::game {
namespace {

constexpr uvec2 box_size{720, 360};
constexpr double box_font_size = 32;
constexpr double box_text_width = 1320;

Scene box_widgets(const std::string& text) {
    Scene scene;
    const auto add = [&](ObjectId parent, const Widget& widget) {
        const ObjectId object = scene.create({.parent = parent}).value();
        (void)scene.set(object, widget);
        return object;
    };
    const ObjectId column = add({}, {.size = {box_text_width, 0}, .gap = 40});
    add(column, {.type = Widget::Type::text, .text = text, .font_size = box_font_size, .align = TextAlign::start});
    add(column, {.type = Widget::Type::button, .text = "Close", .font_size = box_font_size});
    return scene;
}

/// sRGB, with straight alpha. Corners are square, and images are not filtered.
vec4 shade_of(const OverlayQuad& quad, const vec2& point) {
    const vec4 color(glm::pow(vec3(quad.color), vec3(1 / 2.2F)), quad.color.a);
    if (!quad.image || quad.image->rgba.empty()) return color;
    const ivec2 size(quad.image->width, quad.image->height);
    const vec2 uv = glm::mix(quad.uv_min, quad.uv_max, (point - quad.min) / (quad.max - quad.min));
    const ivec2 texel = glm::clamp(ivec2(uv * vec2(size)), ivec2(0), size - 1);
    const std::uint8_t* rgba = &quad.image->rgba[4 * static_cast<std::size_t>(texel.y * size.x + texel.x)];
    return color * vec4(rgba[0], rgba[1], rgba[2], rgba[3]) / 255.0F;
}

Image painted(const Overlay& overlay, const uvec2& size) {
    std::vector pixels(std::size_t{size.x} * size.y, vec3(0.12F));
    for (const OverlayQuad& quad : overlay) {
        const uvec2 low = glm::clamp(glm::round(quad.min), vec2(0), vec2(size));
        const uvec2 high = glm::clamp(glm::round(quad.max), vec2(0), vec2(size));
        for (std::uint32_t y = low.y; y < high.y; ++y) {
            for (std::uint32_t x = low.x; x < high.x; ++x) {
                const vec4 over = shade_of(quad, vec2(x, y) + 0.5F);
                vec3& under = pixels[std::size_t{y} * size.x + x];
                under = glm::mix(under, vec3(over), over.a);
            }
        }
    }
    Image image{.width = size.x, .height = size.y};
    for (const vec3& pixel : pixels) {
        const glm::u8vec3 bytes = glm::clamp(pixel, 0.0F, 1.0F) * 255.0F;
        image.rgba.insert(image.rgba.end(), {bytes.r, bytes.g, bytes.b, 255});
    }
    return image;
}

bool dismisses(const SDL_Event& event, Interface& interface, const Window& window) {
    if (event.type == SDL_MOUSEBUTTONDOWN || event.type == SDL_MOUSEBUTTONUP) {
        const auto what = event.type == SDL_MOUSEBUTTONUP ? Interface::Pointer::released : Interface::Pointer::pressed;
        return interface.point(what, window.in_pixels({event.button.x, event.button.y})).has_value();
    }
    const SDL_Keycode key = event.type == SDL_KEYDOWN ? event.key.keysym.sym : SDLK_UNKNOWN;
    return event.type == SDL_QUIT || key == SDLK_RETURN || key == SDLK_ESCAPE || key == SDLK_SPACE;
}

} // namespace

void show_message_box(const std::string& title, const std::string& text) {
    Result<Window> window = Window::open(box_size, false, false);
    if (!window) return;
    window->set_title(title);
    const Scene widgets = box_widgets(text);
    Interface interface;
    const auto show = [&] {
        Overlay overlay;
        interface.lay_out(widgets, window->size());
        interface.draw(overlay);
        return window->show(painted(overlay, window->size())).has_value();
    };
    bool is_shown = show();
    for (SDL_Event event; is_shown && SDL_WaitEvent(&event) == 1 && !dismisses(event, interface, *window);)
        if (event.type == SDL_WINDOWEVENT) is_shown = show();
}

} // namespace fold::game
