#include "overlay.hpp"

#include "controls.hpp"

namespace fold::player {
namespace {

constexpr SDL_Color panel{12, 14, 20, 170};
constexpr SDL_Color plain{235, 238, 242, 255};
constexpr SDL_Color accent{255, 200, 110, 255};
constexpr int screen_margin = 6;
constexpr int padding = 4;
constexpr std::size_t max_messages = 5;
constexpr std::size_t max_lines = 4;
constexpr std::chrono::seconds message_life{5};

/// Breaks text at spaces where it can, into lines no wider than `width`. Dots stand for what does not fit in
/// `max_lines`.
std::vector<std::string_view> wrap(std::string_view text, int width) {
    std::vector<std::string_view> lines;
    while (!text.empty() && lines.size() < max_lines) {
        std::size_t length = 1;
        while (length < text.size() && Window::text_width(text.substr(0, length + 1)) <= width) ++length;
        if (const std::size_t space = text.rfind(' ', length); length < text.size() && space != std::string_view::npos)
            length = space + 1;
        lines.push_back(text.substr(0, length));
        text.remove_prefix(std::min(length, text.size()));
    }
    if (!text.empty()) lines.emplace_back("...");
    return lines;
}

/// Returns the top of what may come below.
int draw_label(Window& window, int top, std::string_view text, SDL_Color colour) {
    for (const std::string_view line : wrap(text, window.size_in_points().x - 2 * (screen_margin + padding))) {
        window.fill({screen_margin, top}, {Window::text_width(line) + 2 * padding, Window::line_height + 2}, panel);
        window.draw_text({screen_margin + padding, top + 3}, line, colour);
        top += Window::line_height + 2;
    }
    return top + 2;
}

void draw_keys(Window& window) {
    ivec2 columns(0);
    for (const auto& row : control_help())
        columns = glm::max(columns, ivec2(Window::text_width(row[0]), Window::text_width(row[1])));
    const ivec2 extent(columns.x + columns.y + 4 * padding,
                       static_cast<int>(control_help().size()) * Window::line_height + padding + 2);
    ivec2 corner(screen_margin, window.size_in_points().y - screen_margin - extent.y);
    if (corner.y < extent.y) return;
    window.fill(corner, extent, panel);
    corner += padding;
    for (const auto& row : control_help()) {
        window.draw_text(corner, row[0], accent);
        window.draw_text(corner + ivec2(columns.x + 2 * padding, 0), row[1], plain);
        corner.y += Window::line_height;
    }
}

} // namespace

void Overlay::say(std::string message) {
    std::erase_if(messages_, [&](const auto& shown) { return shown.first == message; });
    messages_.emplace_back(std::move(message), Clock::now());
    if (messages_.size() > max_messages) messages_.pop_front();
}

void Overlay::draw(Window& window, const std::string& status) {
    int top = screen_margin;
    if (detail_ != Detail::none) {
        const ivec2 middle = window.size_in_points() / 2;
        window.fill(middle - 2, ivec2(4), panel);
        window.fill(middle - 1, ivec2(2), plain);
        top = draw_label(window, top, status, plain);
    }
    if (detail_ == Detail::keys) draw_keys(window);
    while (!messages_.empty() && Clock::now() - messages_.front().second > message_life) messages_.pop_front();
    for (const auto& message : messages_) top = draw_label(window, top, message.first, accent);
}

} // namespace fold::player
