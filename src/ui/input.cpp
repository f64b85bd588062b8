// What a pointer, keys and a gamepad do to widgets.
#include "ui/state.hpp"

#include <algorithm>

namespace fold {
namespace {

constexpr double presses_along_a_slider = 20;
constexpr float points_a_scrolled_line = 48;
/// In moving the focus, a step to the side counts this many times one ahead.
constexpr float sideways_cost = 3;

/// The frontmost that passes a test.
template <class Test>
const ui::Placed* widget_under(const Interface::State& state, const vec2& at, const Test& test) {
    for (auto one = state.placed.rbegin(); one != state.placed.rend(); ++one)
        if (test(*one) && one->area.within(one->clip).holds(at)) return &*one;
    return nullptr;
}

std::optional<WidgetUse> adjusted_to(const ui::Placed& one, double value) {
    const Widget& widget = one.widget;
    if (widget.type == Widget::Type::slider) {
        if (widget.step > 0) value = widget.range.x + std::round((value - widget.range.x) / widget.step) * widget.step;
        value = std::clamp(value, std::min(widget.range.x, widget.range.y), std::max(widget.range.x, widget.range.y));
    }
    if (value == widget.value) return std::nullopt;
    return WidgetUse{one.id, value};
}

std::optional<WidgetUse> dragged_to(const Interface::State& state, const ui::Placed& slider, float x) {
    const ui::Area track = state.control_of(slider).inset({ui::knob_size / 2 * state.scale, 0});
    const double share = (x - track.low.x) / std::max(track.size().x, 1.0F);
    return adjusted_to(slider, glm::mix(slider.widget.range.x, slider.widget.range.y, share));
}

std::optional<WidgetUse> activated(const ui::Placed& one) {
    if (one.widget.type == Widget::Type::slider) return std::nullopt;
    if (one.widget.type == Widget::Type::toggle) return WidgetUse{one.id, one.widget.value == 0 ? 1 : 0};
    return WidgetUse{one.id};
}

/// A click chooses an item, and a click on the chosen one is the list's own.
std::optional<WidgetUse> clicked_item(const Interface::State& state, const ui::Placed& list, float y) {
    const float down = y - state.content_of(list).low.y + state.scroll_of(list);
    const double item = std::floor(down / std::max(state.row_height(list.widget), 1.0F)) + 1;
    if (item < 1 || item > static_cast<double>(list.widget.items.size())) return std::nullopt;
    return item == list.widget.value ? WidgetUse{list.id} : WidgetUse{list.id, item};
}

/// Scrolls a list or a panel just far enough to show what lies between two heights in the window.
void reveal(Interface::State& state, const ui::Placed& holder, float top, float bottom) {
    const ui::Area content = state.content_of(holder);
    const float move = std::min(top - content.low.y, std::max(bottom - content.high.y, 0.0F));
    if (holder.overflow > 0) state.scrolled[holder.object] = state.scroll_of(holder) + move;
}

/// The nearest in a direction. Up and down go round at the ends.
const ui::Placed* next_focus(const Interface::State& state, const ui::Placed& from, const vec2& direction) {
    constexpr float going_round = 1e6F;
    const ui::Placed* best = nullptr;
    float least = std::numeric_limits<float>::max();
    for (const ui::Placed& other : state.placed) {
        const float ahead = glm::dot(other.area.centre() - from.area.centre(), direction);
        if (!other.takes_input() || std::abs(ahead) < 1 || (ahead < 0 && direction.y == 0)) continue;
        const int across = direction.x != 0 ? 1 : 0;
        const float aside = std::max(
            {other.area.low[across] - from.area.high[across], from.area.low[across] - other.area.high[across], 0.0F});
        const float cost = ahead + sideways_cost * aside + (ahead < 0 ? going_round : 0);
        if (cost < least) best = &other;
        least = std::min(least, cost);
    }
    return best;
}

} // namespace

std::optional<WidgetUse> Interface::point(Pointer what, const vec2& at) {
    State& state = *state_;
    const ui::Placed* under = widget_under(state, at, std::mem_fn(&ui::Placed::takes_input));
    if (what == Pointer::pressed) state.pressed = under != nullptr ? under->object : ObjectId{};
    const ui::Placed* held = state.find(state.pressed);
    if (what == Pointer::released) state.pressed = {};
    if (held == nullptr && under != nullptr) state.focus = under->object;
    if (held == nullptr || !held->takes_input()) return std::nullopt;

    state.focus = held->object;
    if (held->widget.type == Widget::Type::slider) {
        // A press on its label only gives it the focus.
        const bool misses =
            what == Pointer::pressed && !state.control_of(*held).inset(-ui::control_inset * state.scale).holds(at);
        if (misses) state.pressed = {};
        return misses ? std::nullopt : dragged_to(state, *held, at.x);
    }
    if (what != Pointer::released || under != held) return std::nullopt;
    return held->widget.type == Widget::Type::list ? clicked_item(state, *held, at.y) : activated(*held);
}

void Interface::scroll(const vec2& at, double lines) {
    State& state = *state_;
    if (const ui::Placed* under = widget_under(state, at, [](const ui::Placed& one) { return one.overflow > 0; }))
        state.scrolled[under->object] =
            state.scroll_of(*under) + static_cast<float>(lines) * points_a_scrolled_line * state.scale;
}

std::optional<WidgetUse> Interface::navigate(const ivec2& step) {
    State& state = *state_;
    const ui::Placed* from = state.find(state.focus);
    if (from == nullptr) return std::nullopt;
    const Widget& widget = from->widget;
    if (widget.type == Widget::Type::slider && step.x != 0) {
        const double stride =
            widget.step > 0 ? widget.step : (widget.range.y - widget.range.x) / presses_along_a_slider;
        return adjusted_to(*from, widget.value + step.x * stride);
    }
    const double item = std::floor(widget.value) + step.y;
    if (widget.type == Widget::Type::list && step.y != 0 && item >= 1 &&
        item <= static_cast<double>(widget.items.size())) {
        const float height = state.row_height(widget);
        const float bottom = state.content_of(*from).low.y + static_cast<float>(item) * height - state.scroll_of(*from);
        reveal(state, *from, bottom - height, bottom);
        return adjusted_to(*from, item);
    }
    const ui::Placed* next = next_focus(state, *from, step);
    if (next == nullptr) return std::nullopt;
    state.focus = next->object;
    for (std::optional<std::size_t> above = next->parent; above; above = state.placed[*above].parent)
        reveal(state, state.placed[*above], next->area.low.y, next->area.high.y);
    return std::nullopt;
}

std::optional<WidgetUse> Interface::accept() {
    const ui::Placed* focused = state_->find(state_->focus);
    return focused != nullptr ? activated(*focused) : std::nullopt;
}

} // namespace fold
