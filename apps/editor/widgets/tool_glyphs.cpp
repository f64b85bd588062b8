#include "widgets/look.hpp"

#include <QPainterPath>

namespace fold::editor {

QPainterPath tool_path(Glyph glyph) {
    QPainterPath path;
    const auto line = [&](std::initializer_list<QPointF> points) { path.addPolygon(QList<QPointF>(points)); };
    const auto loop = [&](std::initializer_list<QPointF> points) {
        line(points);
        path.closeSubpath();
    };
    const auto arc = [&](const QRectF& within, double from, double degrees) {
        path.arcMoveTo(within, from);
        path.arcTo(within, from, degrees);
    };
    const auto arrow = [&](const QPointF& from, const QPointF& to) {
        const QPointF back = (from - to) * (2.2 / QLineF(from, to).length());
        const QPointF side(back.y(), -back.x());
        line({from, to});
        line({to + back + side, to, to + back - side});
    };
    switch (glyph) {
    case Glyph::move:
        for (const QPointF& tip : {QPointF(7, 0), QPointF(-7, 0), QPointF(0, 7), QPointF(0, -7)}) arrow({}, tip);
        break;
    case Glyph::rotate:
        arc({-5.5, -5.5, 11, 11}, 30, 290);
        line({{5.5, -6.3}, {5, -2.6}, {1.4, -3.2}});
        break;
    case Glyph::scale:
        path.addRect(-6, 0, 6, 6);
        arrow({1.5, -1.5}, {6, -6});
        break;
    case Glyph::draw:
        line({{1, 5}, {-6.5, 5}, {-6.5, -5}, {4, -5}, {4, 1}});
        line({{4, 2.5}, {4, 7.5}});
        line({{1.5, 5}, {6.5, 5}});
        break;
    case Glyph::shape:
        loop({{-5.5, 5.5}, {-5.5, -2}, {4, -5}, {5.5, 5.5}});
        for (const QPointF& corner : {QPointF(-5.5, 5.5), QPointF(-5.5, -2), QPointF(4, -5), QPointF(5.5, 5.5)})
            path.addEllipse(corner, 1.1, 1.1);
        break;
    case Glyph::clip:
        loop({{-6.5, 6}, {-6.5, -4}, {-2, -4}, {3.5, 6}});
        loop({{1, -6}, {6.5, -6}, {6.5, 4}});
        break;
    case Glyph::texture:
        path.addRect(-6.5, -6, 13, 12);
        for (const double y : {-2.0, 2.0}) line({{-6.5, y}, {6.5, y}});
        for (const QPointF& top : {QPointF(0, -6), QPointF(-3, -2), QPointF(3, -2), QPointF(0, 2)})
            line({top, top + QPointF(0, 4)});
        break;
    case Glyph::axes:
        for (const QPointF& tip : {QPointF(-3, -7), QPointF(7, 2)}) arrow({-2, 3}, tip);
        line({{-2, 3}, {-6, 6.5}});
        break;
    case Glyph::snap:
        for (const double at : {-2.5, 2.5}) {
            line({{at, -6.5}, {at, 6.5}});
            line({{-6.5, at}, {6.5, at}});
        }
        break;
    case Glyph::plans:
        path.addRect(-7, -6, 14, 12);
        line({{1.5, -6}, {1.5, 6}});
        for (const double y : {-2.0, 2.0}) line({{1.5, y}, {7, y}});
        break;
    case Glyph::play: loop({{-4, -6}, {6, 0}, {-4, 6}}); break;
    case Glyph::stop: path.addRect(-5, -5, 10, 10); break;
    case Glyph::add:
        line({{0, -5.5}, {0, 5.5}});
        line({{-5.5, 0}, {5.5, 0}});
        break;
    case Glyph::lock:
        path.addRoundedRect(-4.5, -1, 9, 7, 1, 1);
        arc({-2.8, -6.5, 5.6, 10.5}, 0, 180);
        break;
    case Glyph::image:
        path.addRect(-6.5, -5, 13, 10);
        line({{-6.5, 3.5}, {-2, -1}, {1, 2}, {3, 0.5}, {6.5, 3.5}});
        break;
    case Glyph::cutter: loop({{-6, -6}, {0, -6}, {0, 0}, {6, 0}, {6, 6}, {-6, 6}}); break;
    case Glyph::ramp: loop({{-6.5, 5}, {6.5, -4}, {6.5, 5}}); break;
    case Glyph::stairs: loop({{-6, 6}, {-6, 2}, {-2, 2}, {-2, -2}, {2, -2}, {2, -6}, {6, -6}, {6, 6}}); break;
    case Glyph::arch:
        arc({-6.5, -5, 13, 20}, 0, 180);
        path.arcTo({-3.3, -1.5, 6.6, 13}, 180, -180);
        path.closeSubpath();
        break;
    case Glyph::cylinder:
        path.addEllipse({0, -4.5}, 4.5, 2);
        path.moveTo(-4.5, -4.5);
        path.arcTo({-4.5, 2.5, 9, 4}, 180, 180);
        path.lineTo(4.5, -4.5);
        break;
    case Glyph::room:
        path.addRect(-6.5, -6, 13, 12);
        path.addRect(-3.5, -3, 7, 6);
        break;
    case Glyph::doorway:
        loop({{-6.5, 6}, {-6.5, -6}, {6.5, -6}, {6.5, 6}, {2.5, 6}, {2.5, -2}, {-2.5, -2}, {-2.5, 6}});
        break;
    case Glyph::window:
        path.addRect(-5.5, -5.5, 11, 11);
        line({{0, -5.5}, {0, 5.5}});
        line({{-5.5, 0}, {5.5, 0}});
        break;
    default:
        path.addRect(-6.5, -2.5, 9, 9);
        line({{-6.5, -2.5}, {-2.5, -6.5}, {6.5, -6.5}, {6.5, 2.5}, {2.5, 6.5}});
        line({{2.5, -2.5}, {6.5, -6.5}});
    }
    return path;
}

} // namespace fold::editor
