#pragma once

#include "viewport/wayland_pointer.hpp"

#include <QWidget>

#include <optional>

namespace fold::editor {

/// For as long as it lives, reports the mouse's motion in a way that no edge of the window or the screen ends.
/// Wayland holds the pointer still. Elsewhere it is put back in the middle whenever it nears the widget's edge.
class MouseLook {
public:
    /// `start` is where the pointer is in the widget, if that is known. `moved` must not destroy this.
    MouseLook(QWidget& widget, std::optional<QPointF> start, std::function<void(const QPointF& step)> moved);

    /// Takes each position that the widget's mouse events give.
    void follow(const QPointF& position);

private:
    QWidget& widget_;
    std::optional<QPointF> last_;
    std::function<void(const QPointF&)> moved_;
    std::unique_ptr<WaylandPointerLock> lock_;
};

} // namespace fold::editor
