#pragma once

#include <foldspace/assets/overlay.hpp>
#include <foldspace/scene/interface_components.hpp>
#include <foldspace/scene/scene.hpp>

#include <filesystem>

namespace fold {

/// What a person did to a widget: a click, or with a value an adjustment. It goes into an `InputEntry`.
struct WidgetUse {
    std::string id;
    std::optional<double> value;

    bool operator==(const WidgetUse&) const = default;
};

/// Lays a scene's widgets out in a window, draws them, and works out what a pointer or keys do to them. It changes
/// nothing in the scene. Places are in pixels from the window's upper left.
class Interface {
public:
    /// Past these, widgets are left out.
    static constexpr std::size_t max_widgets = 10'000;
    static constexpr int max_nesting = 32;

    enum class Pointer { moved, pressed, released };

    Interface();
    Interface(Interface&&) noexcept;
    Interface& operator=(Interface&&) noexcept;
    ~Interface();

    /// An empty font is the system's. A font that cannot be read fails with "bad-font", once.
    Result<> set_style(const std::filesystem::path& font, const vec3& accent);
    /// Call it once a frame, before the rest.
    void lay_out(const Scene& scene, uvec2 window);
    void draw(Overlay& overlay);

    /// Whether any widget takes input. If so one has the focus, and a game should free the mouse.
    bool is_interactive() const;
    ObjectId focus() const;
    /// Its upper left and lower right. Nothing for a widget that is not shown.
    std::optional<std::array<vec2, 2>> place_of(ObjectId widget) const;

    std::optional<WidgetUse> point(Pointer what, const vec2& at);
    /// Scrolls the list or the panel under the pointer, in lines down.
    void scroll(const vec2& at, double lines);
    /// One step right or down: it adjusts a slider, goes through a list, or moves the focus.
    std::optional<WidgetUse> navigate(const ivec2& step);
    std::optional<WidgetUse> accept();

    /// The library's own.
    struct State;

private:
    std::unique_ptr<State> state_;
};

} // namespace fold
