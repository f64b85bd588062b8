// How each kind of widget looks.
#include "ui/state.hpp"

#include <algorithm>

namespace fold {
namespace {

constexpr vec4 control_colour{0.06F, 0.07F, 0.09F, 0.96F};
constexpr vec4 track_colour{1, 1, 1, 0.18F};
constexpr float disabled_alpha = 0.35F;
constexpr float shadow_alpha = 0.7F;
/// How much of the accent a focused slider or toggle takes, so that its own accent still shows.
constexpr float faint_focus = 0.25F;
constexpr float track_thickness = 5;
constexpr float scroll_bar_width = 4;

class Painter {
public:
    Painter(Interface::State& state, Overlay& overlay, const ui::Placed& one)
        : state_(state), overlay_(overlay), one_(one), widget_(one.widget), clip_(one.clip),
          alpha_(widget_.enabled ? 1 : disabled_alpha), accent_(state.accent, 1) {}

    void paint() {
        using Type = Widget::Type;
        const float radius = static_cast<float>(widget_.corner_radius) * state_.scale;
        const vec4 behind = background();
        add({.min = one_.area.low, .max = one_.area.high, .color = behind, .corner_radius = radius});
        if (widget_.pixels) {
            const vec4 tint = widget_.type == Type::image ? widget_.color : vec4(1);
            add({.min = one_.area.low, .max = one_.area.high, .color = tint, .image = widget_.pixels});
        }
        const bool has_control = widget_.type == Type::slider || widget_.type == Type::toggle;
        const bool is_bare = behind.a == 0 && !one_.parent;
        add_text(one_.text, state_.content_of(one_), has_control ? TextAlign::start : widget_.align, is_bare);
        if (widget_.type == Type::slider) add_slider();
        if (widget_.type == Type::toggle) add_switch();
        if (widget_.type == Type::list) add_items();
        if (one_.overflow > 0) add_scroll_bar();
    }

private:
    bool has_focus() const { return one_.object == state_.focus; }

    vec4 background() const {
        const vec4 own = widget_.background.value_or(widget_.type >= Widget::Type::button ? control_colour : vec4(0));
        if (!has_focus() || widget_.type == Widget::Type::list) return own;
        return glm::mix(own, accent_, widget_.type == Widget::Type::button ? 1 : faint_focus);
    }

    /// Cuts a quad to the clip.
    void add(OverlayQuad quad) {
        const ui::Area whole{quad.min, quad.max};
        const ui::Area shown = whole.within(clip_);
        quad.color.a *= alpha_;
        if (quad.color.a == 0 || shown.size().x <= 0 || shown.size().y <= 0) return;
        quad.uv_min = (shown.low - whole.low) / whole.size();
        quad.uv_max = (shown.high - whole.low) / whole.size();
        quad.min = shown.low;
        quad.max = shown.high;
        overlay_.push_back(std::move(quad));
    }

    void add_round(const ui::Area& area, const vec4& colour) {
        add({.min = area.low,
             .max = area.high,
             .color = colour,
             .corner_radius = std::min(area.size().x, area.size().y) / 2});
    }

    /// Text with nothing behind it gets a shadow, so that it can be read over any picture.
    void add_text(const ui::SetText& text, const ui::Area& room, TextAlign align, bool has_shadow) {
        if (!text.image) return;
        const bool is_flush_right = (align == TextAlign::end) != text.right_to_left;
        const vec2 share(align == TextAlign::centre ? 0.5F : is_flush_right ? 1 : 0, 0.5F);
        const vec2 low =
            glm::round(room.low + share * (room.size() - vec2(text.size))) - static_cast<float>(text.margin);
        const vec2 size(text.image->width, text.image->height);
        const float drop = std::ceil(state_.scale);
        const vec4 shadow(0, 0, 0, has_shadow ? shadow_alpha * widget_.color.a : 0);
        add({.min = low + drop, .max = low + drop + size, .color = shadow, .image = text.image});
        add({.min = low, .max = low + size, .color = widget_.color, .image = text.image});
    }

    void add_knob(const ui::Area& control, float share) {
        const float half = ui::knob_size / 2 * state_.scale;
        const vec2 centre(glm::mix(control.low.x + half, control.high.x - half, share), control.centre().y);
        add_round({centre - half, centre + half}, widget_.color);
    }

    static ui::Area with_height(const ui::Area& area, float height) {
        return {{area.low.x, area.centre().y - height / 2}, {area.high.x, area.centre().y + height / 2}};
    }

    void add_slider() {
        const double span = widget_.range.y - widget_.range.x;
        const auto share =
            static_cast<float>(span != 0 ? std::clamp((widget_.value - widget_.range.x) / span, 0.0, 1.0) : 0);
        ui::Area track = with_height(state_.control_of(one_), track_thickness * state_.scale);
        add_round(track, track_colour);
        track.high.x = glm::mix(track.low.x, track.high.x, share);
        add_round(track, accent_);
        add_knob(state_.control_of(one_), share);
    }

    void add_switch() {
        const float rim = 3 * state_.scale;
        const ui::Area body = with_height(state_.control_of(one_), ui::knob_size * state_.scale + 2 * rim);
        add_round(body, widget_.value != 0 ? accent_ : track_colour);
        add_knob(body.inset(vec2(rim)), widget_.value != 0 ? 1 : 0);
    }

    void add_items() {
        const ui::Area content = state_.content_of(one_);
        const float height = std::max(state_.row_height(widget_), 1.0F);
        const float scroll = std::round(state_.scroll_of(one_));
        clip_ = clip_.within(content);
        for (auto row = static_cast<std::size_t>(scroll / height); row < widget_.items.size(); ++row) {
            const float top = content.low.y + static_cast<float>(row) * height - scroll;
            if (top >= clip_.high.y) break;
            const ui::Area line{{content.low.x, top}, {content.high.x, top + height}};
            if (static_cast<double>(row + 1) == widget_.value)
                add({.min = line.low,
                     .max = line.high,
                     .color = has_focus() ? accent_ : track_colour,
                     .corner_radius = static_cast<float>(widget_.corner_radius) * state_.scale});
            add_text(state_.typesetter.set({widget_.items[row], state_.font_pixels(widget_), 0, widget_.align}),
                     line.inset({ui::control_inset.x * state_.scale, 0}), widget_.align, false);
        }
        clip_ = one_.clip;
    }

    void add_scroll_bar() {
        const ui::Area content = state_.content_of(one_);
        const float shown = content.size().y / (content.size().y + one_.overflow);
        const float top = content.low.y + state_.scroll_of(one_) * shown;
        const float left = std::min(content.high.x + scroll_bar_width * state_.scale,
                                    one_.area.high.x - scroll_bar_width * state_.scale);
        add_round({{left, top}, {left + scroll_bar_width * state_.scale, top + content.size().y * shown}},
                  track_colour);
    }

    Interface::State& state_;
    Overlay& overlay_;
    const ui::Placed& one_;
    const Widget& widget_;
    ui::Area clip_;
    float alpha_;
    vec4 accent_;
};

} // namespace

void Interface::draw(Overlay& overlay) {
    for (const ui::Placed& one : state_->placed) Painter(*state_, overlay, one).paint();
}

} // namespace fold
