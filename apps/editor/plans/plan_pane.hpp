#pragma once

#include "viewport/viewport.hpp"

#include <foldspace/editing/plans.hpp>

namespace fold::editor {

/// The camera's space in wireframe, from the top, the front or the side. The viewport's tools work here too.
class PlanPane final : public QWidget {
public:
    /// Panes share their wireframe.
    PlanPane(Document& document, const Viewport& viewport, editing::PlanSide side,
             std::shared_ptr<editing::Wireframe> wires);

    const editing::Plan& plan() const { return plan_; }
    /// The selection, or with none what the camera looks at.
    void frame_selection();

protected:
    bool event(QEvent* event) override;
    void paintEvent(QPaintEvent*) override;
    void resizeEvent(QResizeEvent*) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void focusOutEvent(QFocusEvent*) override;

private:
    enum class Gesture { none, press, shape, marquee, pan };

    const editing::Wireframe& wires();
    /// Of the outlined objects that are in this space.
    Bounds outlined_bounds();
    std::unique_ptr<editing::Shaping> shaping_at_press(Qt::KeyboardModifiers modifiers);
    std::unique_ptr<editing::Shaping> pull_at_press(bool extrudes);
    void give_up();

    void paint_grid(QPainter& painter) const;
    void paint_wires(QPainter& painter);
    void paint_sizes(QPainter& painter);
    void paint_camera(QPainter& painter) const;

    Document& document_;
    const Viewport& viewport_;
    std::shared_ptr<editing::Wireframe> wires_;
    editing::Plan plan_;
    bool is_framed_ = false;
    Gesture gesture_ = Gesture::none;
    QPointF pressed_;
    QPointF cursor_;
};

} // namespace fold::editor
