#pragma once

#include "ui/typesetter.hpp"

#include <foldspace/scene/rule_components.hpp>
#include <foldspace/ui/interface.hpp>

#include <unordered_map>

namespace fold {
namespace ui {

/// These are in points.
inline constexpr vec2 control_inset{14, 7};
inline constexpr float switch_width = 44;
inline constexpr float track_width = 200;
inline constexpr float knob_size = 16;
inline constexpr float row_in_font_sizes = 1.6F;

struct Area {
    vec2 low{0};
    vec2 high{0};

    vec2 size() const { return high - low; }
    vec2 centre() const { return (low + high) / 2.0F; }
    bool holds(const vec2& at) const { return at.x >= low.x && at.y >= low.y && at.x < high.x && at.y < high.y; }
    Area within(const Area& other) const { return {glm::max(low, other.low), glm::min(high, other.high)}; }
    Area inset(const vec2& by) const { return {low + by, glm::max(high - by, low + by)}; }
};

/// A widget where it is in this frame.
struct Placed {
    ObjectId object;
    std::string id;
    Widget widget;
    std::optional<std::size_t> parent;
    std::vector<std::size_t> children;
    vec2 wanted{0};
    Area area;
    Area clip;
    SetText text;
    float overflow = 0; ///< How far its content can be scrolled.

    bool takes_input() const { return widget.enabled && widget.type >= Widget::Type::button; }
};

} // namespace ui

struct Interface::State {
    ui::Typesetter typesetter;
    vec3 accent = GameSettings().accent;
    vec2 window{1};
    float scale = 1;                ///< Pixels a point.
    std::vector<ui::Placed> placed; ///< Back to front, each before its children.
    ObjectId focus;
    ObjectId pressed;
    std::unordered_map<ObjectId, float> scrolled;

    const ui::Placed* find(ObjectId object) const;
    float scroll_of(const ui::Placed& one) const;
    int font_pixels(const Widget& widget) const { return static_cast<int>(std::lround(widget.font_size * scale)); }
    float row_height(const Widget& widget) const { return std::round(ui::row_in_font_sizes * font_pixels(widget)); }
    /// Inside its padding.
    ui::Area content_of(const ui::Placed& one) const;
    /// Of a slider's track or a toggle's switch, which stand at the end of the line.
    ui::Area control_of(const ui::Placed& one) const;
};

} // namespace fold
