// Where each widget is: sizes are gathered from the leaves up, and then places are handed down.
#include "ui/state.hpp"

#include <algorithm>

namespace fold {
namespace {

using ui::Area, ui::Placed;

constexpr vec2 least_window_points{960, 720};
constexpr float window_margin = 24;
constexpr std::size_t rows_of_a_list = 6;

bool is_control(const Widget& widget) {
    return widget.type >= Widget::Type::button && widget.type != Widget::Type::list;
}

/// In points.
vec2 padding_of(const Widget& widget) {
    return vec2(static_cast<float>(widget.padding)) + (is_control(widget) ? ui::control_inset : vec2(0));
}

float control_width(const Widget& widget) {
    return widget.type == Widget::Type::slider   ? ui::track_width
           : widget.type == Widget::Type::toggle ? ui::switch_width
                                                 : 0;
}

/// An object's place among its siblings, after those of its ancestors.
std::vector<std::size_t> place_in_hierarchy(const Scene& scene, ObjectId object) {
    std::vector<std::size_t> places;
    for (; object; object = scene.parent(object)) {
        const std::span<const ObjectId> siblings = scene.children(scene.parent(object));
        places.insert(places.begin(), std::ranges::find(siblings, object) - siblings.begin());
    }
    return places;
}

class Layout {
public:
    Layout(Interface::State& state, const Scene& scene) : state_(state), placed_(state.placed), scene_(scene) {}

    void run() {
        placed_.clear();
        const Area window{vec2(0), state_.window};
        for (const ObjectId root : roots()) {
            if (placed_.size() == Interface::max_widgets) break;
            const std::size_t index = gather(root, std::nullopt, 0);
            measure(index, state_.window.x - 2 * window_margin * state_.scale);
            place(index, anchored(placed_[index], window), window);
        }
    }

private:
    bool is_panel(ObjectId object) const {
        const auto* widget = scene_.get<Widget>(object);
        return widget != nullptr && widget->type == Widget::Type::panel;
    }

    std::vector<ObjectId> roots() const {
        std::vector<std::pair<std::vector<std::size_t>, ObjectId>> sorted;
        for (const ObjectId object : scene_.with<Widget>())
            if (scene_.in_world(object) && !is_panel(scene_.parent(object)) && sorted.size() < Interface::max_widgets)
                sorted.emplace_back(place_in_hierarchy(scene_, object), object);
        std::ranges::sort(sorted);
        std::vector<ObjectId> objects;
        for (const auto& [places, object] : sorted) objects.push_back(object);
        return objects;
    }

    std::size_t gather(ObjectId object, std::optional<std::size_t> parent, int depth) {
        const std::size_t index = placed_.size();
        placed_.push_back({object, scene_.id(object), *scene_.get<Widget>(object), parent});
        if (!is_panel(object) || depth == Interface::max_nesting) return index;
        for (const ObjectId child : scene_.children(object)) {
            if (!scene_.visible(child) || scene_.get<Widget>(child) == nullptr) continue;
            if (placed_.size() == Interface::max_widgets) break;
            const std::size_t gathered = gather(child, index, depth + 1);
            placed_[index].children.push_back(gathered);
        }
        return index;
    }

    void measure(std::size_t index, float widest) {
        Placed& one = placed_[index];
        const vec2 asked = vec2(one.widget.size) * state_.scale;
        const vec2 padding = 2.0F * padding_of(one.widget) * state_.scale;
        const float inside = std::max((asked.x > 0 ? asked.x : widest) - padding.x, 1.0F);
        const vec2 content = content_size(one, inside, asked) + padding;
        one.wanted = glm::ceil(vec2(asked.x > 0 ? asked.x : content.x, asked.y > 0 ? asked.y : content.y));
    }

    vec2 content_size(Placed& one, float widest, const vec2& asked) {
        const Widget& widget = one.widget;
        const int pixels = state_.font_pixels(widget);
        if (widget.type == Widget::Type::panel) return children_size(one, widest);
        if (widget.type == Widget::Type::image) {
            const vec2 own = widget.pixels ? vec2(widget.pixels->width, widget.pixels->height) : vec2(1);
            return own * (asked.x > 0 ? asked.x / own.x : asked.y > 0 ? asked.y / own.y : state_.scale);
        }
        if (widget.type == Widget::Type::list) {
            const std::size_t rows = std::clamp<std::size_t>(widget.items.size(), 1, rows_of_a_list);
            return {ui::track_width * state_.scale, static_cast<float>(rows) * state_.row_height(widget)};
        }
        const float gap = control_width(widget) > 0 && !widget.text.empty() ? ui::control_inset.x : 0;
        const float beside = (control_width(widget) + gap) * state_.scale;
        const int wrap = static_cast<int>(std::clamp<float>(widest - beside, 1, ui::max_text_pixels));
        one.text = state_.typesetter.set({widget.text, pixels, wrap, widget.align});
        return {static_cast<float>(one.text.size.x) + beside,
                std::max(one.text.size.y, is_control(widget) ? pixels : 0)};
    }

    vec2 children_size(const Placed& panel, float widest) {
        const int along = panel.widget.layout == Widget::Layout::row ? 0 : 1;
        vec2 size(0);
        for (const std::size_t child : panel.children) {
            measure(child, widest);
            vec2 with = glm::max(size, placed_[child].wanted);
            const float gap = child != panel.children.front() ? gap_of(panel) : 0;
            if (panel.widget.layout != Widget::Layout::free)
                with[along] = size[along] + gap + placed_[child].wanted[along];
            size = with;
        }
        return size;
    }

    float gap_of(const Placed& panel) const { return std::round(static_cast<float>(panel.widget.gap) * state_.scale); }

    Area anchored(const Placed& one, const Area& room) const {
        if (one.widget.anchor == Widget::Anchor::fill) return room;
        const int anchor = static_cast<int>(one.widget.anchor);
        const vec2 share = vec2(anchor % 3, anchor / 3) / 2.0F;
        // A panel that is taller than its room scrolls.
        const bool scrolls = one.widget.type == Widget::Type::panel;
        const vec2 size(one.wanted.x, scrolls ? std::min(one.wanted.y, room.size().y) : one.wanted.y);
        const vec2 low = glm::round(room.low + share * (room.size() - size) + vec2(one.widget.offset) * state_.scale);
        return {low, low + size};
    }

    void place(std::size_t index, const Area& area, const Area& clip) {
        Placed& one = placed_[index];
        one.area = area;
        one.clip = clip;
        const Area content = state_.content_of(one);
        if (one.widget.type == Widget::Type::list) {
            const float height = static_cast<float>(one.widget.items.size()) * state_.row_height(one.widget);
            one.overflow = std::max(height - content.size().y, 0.0F);
        }
        if (one.widget.layout == Widget::Layout::free) {
            for (const std::size_t child : one.children) place(child, anchored(placed_[child], content), clip);
        } else if (!one.children.empty()) {
            place_in_line(one, content, clip);
        }
    }

    /// Each child fills the line's breadth, unless it has a size that way.
    void place_in_line(Placed& panel, const Area& content, const Area& clip) {
        const int along = panel.widget.layout == Widget::Layout::row ? 0 : 1;
        const int across = 1 - along;
        float length = -gap_of(panel);
        for (const std::size_t child : panel.children) length += placed_[child].wanted[along] + gap_of(panel);
        const float spare = content.size()[along] - length;
        panel.overflow = along == 1 ? std::max(-spare, 0.0F) : 0;
        float at = content.low[along] + std::round(std::max(spare, 0.0F) / 2 - state_.scroll_of(panel));
        for (const std::size_t child : panel.children) {
            const Placed& one = placed_[child];
            Area area = content;
            if (one.widget.size[across] > 0 || one.widget.type == Widget::Type::image) {
                area.low[across] = std::round(content.centre()[across] - one.wanted[across] / 2);
                area.high[across] = area.low[across] + one.wanted[across];
            }
            area.low[along] = at;
            area.high[along] = at + one.wanted[along];
            at = area.high[along] + gap_of(panel);
            place(child, area, panel.overflow > 0 ? clip.within(content) : clip);
        }
    }

    Interface::State& state_;
    std::vector<Placed>& placed_;
    const Scene& scene_;
};

} // namespace

const Placed* Interface::State::find(ObjectId object) const {
    const auto found = std::ranges::find(placed, object, &Placed::object);
    return found != placed.end() ? &*found : nullptr;
}

float Interface::State::scroll_of(const Placed& one) const {
    const auto found = scrolled.find(one.object);
    return found != scrolled.end() ? std::clamp(found->second, 0.0F, one.overflow) : 0;
}

Area Interface::State::content_of(const Placed& one) const {
    return one.area.inset(glm::floor(padding_of(one.widget) * scale));
}

Area Interface::State::control_of(const Placed& one) const {
    Area control = content_of(one);
    if (one.widget.text.empty() && one.widget.type == Widget::Type::slider) return control;
    const float width = std::min(control_width(one.widget) * scale, control.size().x);
    if (one.text.right_to_left)
        control.high.x = control.low.x + width;
    else
        control.low.x = control.high.x - width;
    return control;
}

Interface::Interface() : state_(std::make_unique<State>()) {}
Interface::Interface(Interface&&) noexcept = default;
Interface& Interface::operator=(Interface&&) noexcept = default;
Interface::~Interface() = default;

Result<> Interface::set_style(const std::filesystem::path& font, const vec3& accent) {
    state_->accent = accent;
    return state_->typesetter.set_font(font);
}

void Interface::lay_out(const Scene& scene, uvec2 window) {
    State& state = *state_;
    state.window = glm::max(window, 1U);
    const vec2 scales = state.window / least_window_points;
    state.scale = std::min(scales.x, scales.y);
    state.typesetter.forget_unused();
    Layout(state, scene).run();

    std::erase_if(state.scrolled, [&](const auto& entry) { return state.find(entry.first) == nullptr; });
    if (const Placed* focused = state.find(state.focus); focused != nullptr && focused->takes_input()) return;
    const auto first = std::ranges::find_if(state.placed, &Placed::takes_input);
    state.focus = first != state.placed.end() ? first->object : ObjectId{};
}

bool Interface::is_interactive() const {
    return static_cast<bool>(state_->focus);
}

ObjectId Interface::focus() const {
    return state_->focus;
}

std::optional<std::array<vec2, 2>> Interface::place_of(ObjectId widget) const {
    const Placed* one = state_->find(widget);
    if (one == nullptr) return std::nullopt;
    return std::array{one->area.low, one->area.high};
}

} // namespace fold
