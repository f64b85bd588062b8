#include "viewport/overlay.hpp"
#include "widgets/look.hpp"

#include <QPainter>

namespace fold::editor {
namespace {

constexpr QColor plate_color{18, 20, 25, 185};

} // namespace

void paint_plate(QPainter& painter, const QRectF& within, Qt::Alignment alignment, const QString& text,
                 const QColor& color) {
    const int flags = static_cast<int>(alignment | Qt::TextWordWrap);
    const QRectF box = QFontMetricsF(painter.font()).boundingRect(within, flags, text);
    painter.setPen(Qt::NoPen);
    painter.setBrush(plate_color);
    painter.drawRoundedRect(box.adjusted(-5, -2, 5, 2), 4, 4);
    painter.setPen(color);
    painter.drawText(within, flags, text);
}

void paint_marquee(QPainter& painter, const QPointF& corner, const QPointF& other) {
    QColor fill = selection_color;
    fill.setAlpha(35);
    painter.setPen(QPen(selection_color, 1, Qt::DashLine));
    painter.setBrush(fill);
    painter.drawRect(QRectF(corner, other).normalized());
}

void Overlay::paint(QPainter& painter, std::optional<editing::Handle> lit) const {
    painter.setPen(QColor(110, 235, 225, 150));
    painter.setBrush(QColor(40, 200, 190, 70));
    for (const QPainterPath& shape : walkable_) painter.drawPath(shape);
    for (const Stroke& stroke : strokes_) {
        painter.setPen(QPen(stroke.color, stroke.width, stroke.dashed ? Qt::DashLine : Qt::SolidLine));
        painter.drawLines(stroke.lines);
    }
    for (const Icon& icon : icons_) {
        const QPointF centre = point_of(icon.marker.pixel);
        painter.setOpacity(icon.marker.covered && !icon.troubled ? 0.35 : 1);
        painter.setPen(Qt::NoPen);
        painter.setBrush(plate_color);
        painter.drawEllipse(centre, 12, 12);
        draw_glyph(painter, icon.troubled ? Glyph::warning : static_cast<Glyph>(icon.marker.kind), centre, 17,
                   icon.color);
    }
    painter.setOpacity(1);
    for (const Label& label : labels_)
        paint_plate(painter, QRectF(label.centre - QPointF(400, 20), QSizeF(800, 40)), Qt::AlignCenter, label.text,
                    label.color);
    painter.setPen(plate_color);
    for (const PlacedGrip& placed : grips_) {
        const QPointF centre = point_of(placed.pixel);
        painter.setBrush(placed.grip.corners.size() == 2 ? selection_color : QColor(Qt::white));
        placed.grip.side ? painter.drawEllipse(centre, 5, 5)
                         : painter.drawRect(QRectF(centre - QPointF(4, 4), QSizeF(8, 8)));
    }
    paint_handles(painter, lit);
}

void Overlay::paint_handles(QPainter& painter, std::optional<editing::Handle> lit) const {
    using Kind = editing::Handle::Kind;
    for (const editing::HandleShape& shape : handles_) {
        QPolygonF points;
        for (const dvec2& pixel : shape.pixels) points << point_of(pixel);
        const Kind kind = shape.handle.kind;
        QColor color = kind == Kind::grow ? QColor(215, 215, 220) : axis_color(shape.handle.axis);
        if (lit == shape.handle) color = QColor(255, 255, 200);
        const QPointF tip = points.back();

        painter.setPen(QPen(color, kind == Kind::square ? 1 : 3, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
        if (kind == Kind::square) color.setAlpha(130);
        painter.setBrush(color);
        kind == Kind::square ? painter.drawPolygon(points) : painter.drawPolyline(points);
        if (kind == Kind::stretch || kind == Kind::grow) painter.drawRect(QRectF(tip - QPointF(4, 4), QSizeF(8, 8)));
        if (kind != Kind::arrow) continue;
        const QLineF unit = QLineF(tip, points.front()).unitVector();
        const QPointF back(unit.dx(), unit.dy());
        const QPointF side(back.y(), -back.x());
        painter.drawPolygon(QPolygonF({tip, tip + back * 12 + side * 4, tip + back * 12 - side * 4}));
    }
}

} // namespace fold::editor
