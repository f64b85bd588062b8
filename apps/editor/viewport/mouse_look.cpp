#include "viewport/mouse_look.hpp"

#include <QCursor>

#include <utility>

namespace fold::editor {
namespace {

constexpr QMarginsF widget_edge(4, 4, 4, 4);
/// A step longer than this share of the widget is the pointer being put back, not the hand.
constexpr double longest_step_share = 1.0 / 3;

} // namespace

MouseLook::MouseLook(QWidget& widget, std::optional<QPointF> start, std::function<void(const QPointF&)> moved)
    : widget_(widget), last_(start), moved_(std::move(moved)),
      lock_(WaylandPointerLock::take(*widget.window()->windowHandle(), moved_)) {}

void MouseLook::follow(const QPointF& position) {
    if (lock_) return;
    const QPointF step = position - last_.value_or(position);
    last_ = position;
    const QRect whole = widget_.rect();
    if (!QRectF(whole).marginsRemoved(widget_edge).contains(position))
        QCursor::setPos(widget_.mapToGlobal(whole.center()));
    // The jump itself comes back as a step, behind any that were already on their way.
    const QSizeF longest = QSizeF(whole.size()) * longest_step_share;
    if (std::abs(step.x()) <= longest.width() && std::abs(step.y()) <= longest.height()) moved_(step);
}

} // namespace fold::editor
