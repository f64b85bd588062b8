#pragma once

#include <foldspace/assets/texture.hpp>
#include <foldspace/scene/column.hpp>

#include <optional>

/// The built-in components that show text, on the screen and in the world.
namespace fold {

enum class TextAlign { start, centre, end };

/// A part of the interface on the screen. A widget under a panel is laid out by it, and any other by the window.
/// Sizes are in points. A window is at least 960 by 720 points, and exactly one of the two.
struct Widget {
    enum class Type { panel, text, image, button, toggle, slider, list };
    enum class Anchor { top_left, top, top_right, left, centre, right, bottom_left, bottom, bottom_right, fill };
    enum class Layout { column, row, free };

    Type type = Type::panel;
    std::string text;
    std::string image;
    std::shared_ptr<const Image> pixels; ///< What `image` names.
    Anchor anchor = Anchor::centre;
    dvec2 offset{0};
    dvec2 size{0};
    Layout layout = Layout::column;
    double gap = 8;
    double padding = 0;
    vec4 color{1};
    std::optional<vec4> background;
    double corner_radius = 6;
    double font_size = 22;
    TextAlign align = TextAlign::centre;
    double value = 0;
    dvec2 range{0, 1};
    double step = 0;
    std::vector<std::string> items;
    bool enabled = true;

    bool operator==(const Widget&) const = default;

    static void declare(auto& it) {
        it.component("widget", "A part of the interface on the screen.");
        it.field("type", it->type, "Its kind.")
            .one_of({"panel", "text", "image", "button", "toggle", "slider", "list"})
            .always_written();
        it.field("text", it->text, "What it says.").unless("type", {"panel", "image", "list"});
        it.field("image", it->image, "A picture to show.")
            .names_file({".png", ".jpg", ".jpeg", ".webp"})
            .loaded_into(it->pixels)
            .when("type", {"image", "panel", "button"});
        it.field("anchor", it->anchor, "Where it sits in the window, or in a panel whose layout is free.")
            .one_of({"top_left", "top", "top_right", "left", "centre", "right", "bottom_left", "bottom", "bottom_right",
                     "fill"});
        it.field("offset", it->offset, "Points to the right of its anchor, and down.").range(-1e5, 1e5);
        it.field("size", it->size, "Its width and height in points. 0 fits what it holds.").range(0, 1e5);
        it.field("layout", it->layout, "How it places the widgets under it.")
            .one_of({"column", "row", "free"})
            .when("type", {"panel"});
        it.field("gap", it->gap, "Points between the widgets under it.").range(0, 1e4).when("type", {"panel"});
        it.field("padding", it->padding, "Points inside its edge.").range(0, 1e4);
        it.field("color", it->color, "Of its text or its image.").share();
        it.field("background", it->background, "Unset suits its kind.").share();
        it.field("corner_radius", it->corner_radius, "Points.").range(0, 1e4).rare();
        it.field("font_size", it->font_size, "Points.").range(1, 400).unless("type", {"panel", "image"});
        it.field("align", it->align, "Where lines sit. Text that reads from the right starts there.")
            .one_of({"start", "centre", "end"})
            .unless("type", {"panel", "image"});
        it.field("value", it->value, "A slider's number, 1 for a toggle that is on, or a list's chosen item from 1.")
            .when("type", {"toggle", "slider", "list"});
        it.field("range", it->range, "The least and the most value.").when("type", {"slider"});
        it.field("step", it->step, "What values are multiples of. 0 takes any.").range(0).when("type", {"slider"});
        it.field("items", it->items, "One line for each choice.").when("type", {"list"});
        it.field("enabled", it->enabled, "False dims it, and it takes no input.")
            .unless("type", {"panel", "text", "image"});
    }
};

/// Text that stands in the world, centred on the object in its XY plane and facing +Z.
struct WorldText {
    std::string text;
    double size = 0.2;
    double width = 0;
    vec4 color{1};
    TextAlign align = TextAlign::centre;
    bool unlit = true;

    bool operator==(const WorldText&) const = default;

    static void declare(auto& it) {
        it.component("sign", "Text that stands in the XY plane, facing +Z.");
        it.shorthand();
        it.field("text", it->text, "What it says.");
        it.field("size", it->size, "The font's size in metres.").length();
        it.field("width", it->width, "Metres at which lines wrap. 0 never wraps.").range(0);
        it.field("color", it->color, "Linear red, green, blue and alpha.").share();
        it.field("align", it->align, "Where lines sit.").one_of({"start", "centre", "end"});
        it.field("unlit", it->unlit, "False lets lights and shadows fall on it, as on paint.");
    }
};

namespace detail {
using InterfaceComponents = TypeList<Widget, WorldText>;
} // namespace detail

} // namespace fold
