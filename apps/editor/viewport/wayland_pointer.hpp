#pragma once

#include <QPointF>
#include <QWindow>

#include <functional>
#include <memory>

namespace fold::editor {

/// Asks a Wayland compositor to hold the pointer still, and to report the mouse's own motion. Qt has no call for this.
class WaylandPointerLock {
public:
    /// Null on another window system, without a mouse, or where the compositor offers no such thing.
    static std::unique_ptr<WaylandPointerLock> take(QWindow& window, std::function<void(const QPointF& step)> moved);
    ~WaylandPointerLock();

private:
    struct Objects;
    explicit WaylandPointerLock(std::unique_ptr<Objects> objects);

    std::unique_ptr<Objects> objects_;
};

} // namespace fold::editor
