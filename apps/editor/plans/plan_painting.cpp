#include "plans/plan_pane.hpp"

#include "widgets/look.hpp"
#include "widgets/text.hpp"

#include <foldspace/editing/workspace.hpp>

#include <QPainter>

namespace fold::editor {
namespace {

constexpr double least_cell_pixels = 9;
constexpr int cells_between_strong_lines = 4;

int axis_along(const dvec3& direction) {
    return direction.x != 0 ? 0 : (direction.y != 0 ? 1 : 2);
}

QColor wire_color(const Scene& scene, ObjectId object) {
    if (editing::is_locked(scene, object)) return quiet_color.darker(150);
    if (const auto* brush = scene.get<Brush>(object))
        return brush->subtract ? cutter_color.darker(125) : color_of(Glyph::brush);
    if (scene.get<Portal>(object) != nullptr) return color_of(Glyph::portal);
    if (scene.get<Light>(object) != nullptr) return color_of(Glyph::light);
    return scene.get<ModelInstance>(object) != nullptr ? color_of(Glyph::model) : quiet_color;
}

} // namespace

void PlanPane::paintEvent(QPaintEvent*) {
    if (!is_framed_) frame_selection();
    QPainter painter(this);
    painter.fillRect(rect(), palette().base());
    paint_grid(painter);
    paint_wires(painter);
    painter.setRenderHint(QPainter::Antialiasing);
    paint_camera(painter);
    paint_sizes(painter);
    if (const editing::Shaping* shaping = document_.shaping(); shaping != nullptr && gesture_ == Gesture::shape) {
        QPolygonF guide;
        for (const dvec3& point : shaping->guide()) guide << point_of(plan_.pixel_of(point));
        painter.setPen(QPen(Qt::white, 2));
        painter.drawPolyline(guide);
    }
    if (gesture_ == Gesture::marquee) paint_marquee(painter, pressed_, cursor_);
}

void PlanPane::paint_grid(QPainter& painter) const {
    double cell = viewport_.options().steps.metres;
    while (cell / plan_.pixel_metres < least_cell_pixels) cell *= 2;
    const dvec3 corner = plan_.point_at({0, 0});
    const dvec3 opposite = plan_.point_at(plan_.size);
    for (const int direction : {0, 1}) {
        const int axis = axis_along(plan_.axes()[direction]);
        const double first = std::floor(std::min(corner[axis], opposite[axis]) / cell);
        const int count = static_cast<int>(std::abs(corner[axis] - opposite[axis]) / cell) + 2;
        for (int line = 0; line < count; ++line) {
            const double number = first + line;
            dvec3 point = corner;
            point[axis] = number * cell;
            const double at = plan_.pixel_of(point)[direction];
            const QColor plain(255, 255, 255, std::fmod(number, cells_between_strong_lines) == 0 ? 30 : 12);
            painter.setPen(number == 0 ? axis_color(axis_along(plan_.axes()[1 - direction])).darker(190) : plain);
            painter.drawLine(direction == 0 ? QLineF(at, 0, at, height()) : QLineF(0, at, width(), at));
        }
    }
    paint_plate(painter, QRectF(rect()).adjusted(9, 6, -9, -6), Qt::AlignTop | Qt::AlignLeft,
                objectName() + "  ·  " + metres_text(cell), palette().color(QPalette::Text));
}

void PlanPane::paint_wires(QPainter& painter) {
    const Scene& scene = document_.scene();
    const std::unordered_set<ObjectId> outlined(document_.outlined().begin(), document_.outlined().end());
    const QRectF shown = QRectF(rect()).adjusted(-8, -8, 8, 8);
    std::map<QRgb, QList<QLineF>> by_color;
    QList<QLineF> chosen;
    for (const auto& [row, wire] : wires().wires()) {
        const QRectF covered(point_of(plan_.pixel_of(wire.bounds.low)), point_of(plan_.pixel_of(wire.bounds.high)));
        if (wire.space != plan_.centre.space || !covered.normalized().adjusted(-1, -1, 1, 1).intersects(shown))
            continue;
        const bool is_chosen = outlined.contains(wire.object) || outlined.contains(scene.instance_of(wire.object));
        QList<QLineF>& lines = is_chosen ? chosen : by_color[wire_color(scene, wire.object).rgb()];
        for (std::size_t at = 0; at < wire.ends.size(); at += 2)
            lines << QLineF(point_of(plan_.pixel_of(wire.ends[at])), point_of(plan_.pixel_of(wire.ends[at + 1])));
        if (!wire.ends.empty()) continue;
        for (const QPointF& arm : {QPointF(4, 4), QPointF(4, -4)})
            lines << QLineF(covered.topLeft() - arm, covered.topLeft() + arm);
    }
    for (const auto& [color, lines] : by_color) {
        painter.setPen(QColor(color));
        painter.drawLines(lines);
    }
    painter.setPen(QPen(selection_color, 2));
    painter.drawLines(chosen);
}

void PlanPane::paint_sizes(QPainter& painter) {
    const Bounds bounds = outlined_bounds();
    if (bounds.empty() || bounds.size() == dvec3(0)) return;
    const QRectF box = QRectF(point_of(plan_.pixel_of(bounds.low)), point_of(plan_.pixel_of(bounds.high))).normalized();
    const std::array places{QPointF(box.center().x(), box.bottom() + 14), QPointF(box.right() + 30, box.center().y())};
    for (const int direction : {0, 1}) {
        const int axis = axis_along(plan_.axes()[direction]);
        paint_plate(painter, QRectF(places.at(direction) - QPointF(100, 20), QSizeF(200, 40)), Qt::AlignCenter,
                    metres_text(bounds.size()[axis]), axis_color(axis).lighter(130));
    }
}

void PlanPane::paint_camera(QPainter& painter) const {
    const Pose& pose = viewport_.camera().pose;
    if (pose.space != plan_.centre.space) return;
    constexpr double sight_pixels = 22;
    const QPointF eye = point_of(plan_.pixel_of(pose.place().position));
    const dvec3 ahead = transform_point(rigid_pose(pose.space_from_local), {0, 0, -sight_pixels * plan_.pixel_metres});
    painter.setPen(QPen(color_of(Glyph::player), 1.5));
    painter.setBrush(Qt::NoBrush);
    painter.drawEllipse(eye, 4, 4);
    painter.drawLine(eye, point_of(plan_.pixel_of(ahead)));
}

} // namespace fold::editor
