#pragma once

#include <QColor>
#include <QIcon>

class QPainter;
class QPainterPath;

namespace fold::editor {

/// The first seven are in the order of `Marker::Kind`.
enum class Glyph {
    light,
    camera,
    portal,
    player,
    sound,
    script,
    agent,
    volume,
    folder,
    mesh,
    model,
    space,
    frame,
    level,
    warning,
    shown,
    hidden,
    // Tools, and what they make
    move,
    rotate,
    scale,
    draw,
    shape,
    clip,
    texture,
    axes,
    snap,
    plans,
    play,
    stop,
    add,
    lock,
    image,
    brush,
    cutter,
    ramp,
    stairs,
    arch,
    cylinder,
    room,
    doorway,
    window,
};

inline constexpr QColor selection_color{255, 160, 50};
inline constexpr QColor cutter_color{255, 110, 190};
inline constexpr QColor warning_color{255, 200, 60};
inline constexpr QColor error_color{255, 110, 100};
inline constexpr QColor quiet_color{150, 156, 166};

/// Gives the application its dark style.
void apply_theme();

QColor axis_color(int axis);
QColor color_of(Glyph glyph);
/// The lines of a glyph from `move` on, in a square from −8 to 8.
QPainterPath tool_path(Glyph glyph);
/// Drawn as lines, so that it is sharp at any density.
void draw_glyph(QPainter& painter, Glyph glyph, const QPointF& centre, double size, const QColor& color);
QIcon icon_of(Glyph glyph);

} // namespace fold::editor
