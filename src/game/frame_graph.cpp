#include "game/frame_graph.hpp"

#include <algorithm>
#include <cmath>

namespace fold::game {
namespace {

constexpr std::size_t graphed_frames = 120;
/// In widths of a bar, which is a pixel for each so many of the window's height.
constexpr float graph_height = 36;
constexpr float graph_margin = 6;
constexpr float graph_padding = 3;
constexpr float window_pixels_a_bar = 360;
/// A frame that takes this many times its target is late.
constexpr double late_share = 1.5;

constexpr vec4 graph_backdrop{0, 0, 0, 0.55F};
constexpr vec4 timely_color{0.55F, 0.8F, 0.55F, 1};
constexpr vec4 late_color{0.95F, 0.4F, 0.3F, 1};
constexpr vec4 gpu_color{0.25F, 0.5F, 0.9F, 1};
constexpr vec4 target_color{1, 1, 1, 0.7F};

} // namespace

void FrameGraph::add(double frame_ms, double gpu_ms) {
    bars_.push_back({frame_ms, std::min(gpu_ms, frame_ms)});
    if (bars_.size() > graphed_frames) bars_.pop_front();
}

void FrameGraph::draw(Overlay& overlay, uvec2 window, double target_ms) const {
    if (!(target_ms > 0)) target_ms = 1000.0 / 60;
    const float unit = std::max(std::round(static_cast<float>(window.y) / window_pixels_a_bar), 1.0F);
    const vec2 size = vec2(graphed_frames, graph_height) * unit;
    const float inset = (graph_margin + graph_padding) * unit;
    const vec2 low(static_cast<float>(window.x) - inset - size.x, inset);
    const vec2 high = low + size;
    const auto top_of = [&](double ms) {
        return high.y - size.y * static_cast<float>(std::min(ms / target_ms / 2, 1.0));
    };

    const float padding = graph_padding * unit;
    overlay.push_back({.min = low - padding, .max = high + padding, .color = graph_backdrop, .corner_radius = padding});
    float left = high.x - unit * static_cast<float>(bars_.size());
    for (const Bar& bar : bars_) {
        const vec2 foot(left + unit, high.y);
        const bool is_late = bar.frame_ms > late_share * target_ms;
        overlay.push_back(
            {.min = {left, top_of(bar.frame_ms)}, .max = foot, .color = is_late ? late_color : timely_color});
        // A bar that is too tall is cut off, and its GPU's part shrinks with it.
        const double shown_share = std::min(2 * target_ms / bar.frame_ms, 1.0);
        overlay.push_back({.min = {left, top_of(bar.gpu_ms * shown_share)}, .max = foot, .color = gpu_color});
        left += unit;
    }
    overlay.push_back(
        {.min = {low.x, top_of(target_ms)}, .max = {high.x, top_of(target_ms) + 1}, .color = target_color});
}

} // namespace fold::game
