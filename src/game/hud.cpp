#include "game/hud.hpp"

#include <algorithm>

namespace fold::game {
namespace {

constexpr vec4 shade{0, 0, 0, 0.72F};
constexpr double small_print = 15;
constexpr std::size_t most_messages_shown = 5;
constexpr std::chrono::milliseconds message_time{3000};
constexpr std::chrono::milliseconds time_a_letter{50};

void add_crosshair(Overlay& overlay, uvec2 window) {
    const vec2 middle = vec2(window) / 2.0F;
    const float radius = std::max(static_cast<float>(window.y) / 300, 1.5F);
    for (const auto& [reach, colour] : {std::pair(radius + 1, vec4(0, 0, 0, 0.5F)), std::pair(radius, vec4(1))})
        overlay.push_back({.min = middle - reach, .max = middle + reach, .color = colour, .corner_radius = reach});
}

} // namespace

Hud::Hud() {
    using Type = Widget::Type;
    using Anchor = Widget::Anchor;
    const Widget note{.type = Type::text, .font_size = small_print, .align = TextAlign::start};
    Widget status = note;
    status.anchor = Anchor::top_left;
    status.offset = {10, 10};
    status.padding = 6;
    status.background = shade;
    status_ = add({}, status);
    keys_ = add({}, {.anchor = Anchor::bottom_left,
                     .offset = {10, -10},
                     .layout = Widget::Layout::row,
                     .gap = 14,
                     .padding = 8,
                     .background = shade});
    key_names_ = add(keys_, note);
    key_labels_ = add(keys_, note);
    messages_ =
        add({}, {.type = Type::text, .anchor = Anchor::bottom, .offset = {0, -90}, .padding = 10, .background = shade});
}

ObjectId Hud::add(ObjectId parent, const Widget& widget) {
    const ObjectId object = scene_.create({.parent = parent}).value();
    (void)scene_.set(object, widget);
    return object;
}

void Hud::show_text(ObjectId object, const std::string& text) {
    Widget widget = *scene_.get<Widget>(object);
    widget.text = text;
    (void)scene_.set(object, widget);
    (void)scene_.set_visible(object, !text.empty());
}

void Hud::list_keys(std::span<const BoundAction> actions) {
    std::string walking;
    std::string names;
    std::string labels = "Walk";
    for (const BoundAction& action : actions) {
        const auto control = std::ranges::find_if_not(action.controls, is_on_a_pad);
        if (action.kind == BoundAction::Kind::menu || action.name.starts_with("look_") ||
            control == action.controls.end())
            continue;
        if (action.kind == BoundAction::Kind::steering) {
            walking += label_of_control(*control) + " ";
        } else {
            names += "\n" + label_of_control(*control);
            labels += "\n" + action.label;
        }
    }
    show_text(key_names_, walking + names);
    show_text(key_labels_, labels);
}

void Hud::say(std::string message) {
    constexpr std::size_t most_letters_timed = 300;
    std::erase_if(said_, [&](const auto& earlier) { return earlier.first == message; });
    const auto until = Clock::now() + message_time + time_a_letter * std::min(message.size(), most_letters_timed);
    said_.emplace_back(std::move(message), until);
    if (said_.size() > most_messages_shown) said_.pop_front();
}

void Hud::draw(Overlay& overlay, uvec2 window, const std::string& status, bool has_crosshair) {
    std::erase_if(said_, [](const auto& message) { return message.second < Clock::now(); });
    std::string lines;
    for (const auto& [message, until] : said_) lines += (lines.empty() ? "" : "\n") + message;
    show_text(messages_, lines);
    show_text(status_, detail != Detail::none ? status : "");
    (void)scene_.set_visible(keys_, detail == Detail::keys && has_crosshair);
    if (has_crosshair) add_crosshair(overlay, window);
    interface.lay_out(scene_, window);
    interface.draw(overlay);
}

Overlay progress_bar(uvec2 window, double share) {
    constexpr float radius = 4;
    const vec2 size = window;
    const vec2 low(size.x / 4, size.y / 2 - radius);
    const auto up_to = [&](double part) { return low + vec2(size.x / 2 * static_cast<float>(part), 2 * radius); };
    return {{.min = low, .max = up_to(1), .color = {1, 1, 1, 0.2F}, .corner_radius = radius},
            {.min = low, .max = up_to(share), .corner_radius = radius}};
}

} // namespace fold::game
