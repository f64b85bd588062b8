#include "widgets/look.hpp"

#include <QApplication>
#include <QIconEngine>
#include <QPainter>
#include <QPainterPath>
#include <QPalette>
#include <QProxyStyle>
#include <QStyleOption>

#include <array>
#include <cmath>
#include <numbers>

namespace fold::editor {
namespace {

/// In a square from −8 to 8.
QPainterPath path_of(Glyph glyph) {
    QPainterPath path;
    const auto line = [&](std::initializer_list<QPointF> points) { path.addPolygon(QList<QPointF>(points)); };
    const auto loop = [&](std::initializer_list<QPointF> points) {
        line(points);
        path.closeSubpath();
    };
    const auto circle = [&](double x, double y, double radius) { path.addEllipse({x, y}, radius, radius); };
    switch (glyph) {
    case Glyph::light:
        circle(0, 0, 2.8);
        for (int ray = 0; ray < 8; ++ray) {
            const QPointF out(std::cos(ray * std::numbers::pi / 4), std::sin(ray * std::numbers::pi / 4));
            line({out * 5, out * 6.5});
        }
        break;
    case Glyph::camera:
        path.addRoundedRect(-6.5, -4, 9, 8, 1, 1);
        line({{2.5, -1}, {6.5, -3.5}, {6.5, 3.5}, {2.5, 1}});
        break;
    case Glyph::portal:
        loop({{-4, 6.5}, {-4, -6.5}, {4, -6.5}, {4, 6.5}});
        line({{4, -6.5}, {-0.5, -4}, {-0.5, 4}, {4, 6.5}});
        break;
    case Glyph::player:
    case Glyph::agent:
        circle(0, -4.5, 2);
        line({{-3, 6.5}, {0, 2.5}, {3, 6.5}});
        line({{0, 2.5}, {0, -2}});
        line({{-4, 0.5}, {0, -1}, {4, 0.5}});
        break;
    case Glyph::sound:
        loop({{-6, -2}, {-3, -2}, {1, -5.5}, {1, 5.5}, {-3, 2}, {-6, 2}});
        path.moveTo(4, -3);
        path.quadTo(7, 0, 4, 3);
        break;
    case Glyph::volume:
    case Glyph::frame:
        for (const double x : {-1.0, 1.0})
            for (const double y : {-1.0, 1.0}) line({{6 * x, 2.5 * y}, {6 * x, 6 * y}, {2.5 * x, 6 * y}});
        if (glyph == Glyph::frame) circle(0, 0, 1.5);
        break;
    case Glyph::folder: loop({{-6.5, 5}, {-6.5, -5}, {-2, -5}, {-0.5, -3}, {6.5, -3}, {6.5, 5}}); break;
    case Glyph::mesh:
    case Glyph::model:
        loop({{0, -6.5}, {5.8, -3.2}, {5.8, 3.2}, {0, 6.5}, {-5.8, 3.2}, {-5.8, -3.2}});
        line({{-5.8, -3.2}, {0, 0}, {5.8, -3.2}});
        line({{0, 0}, {0, 6.5}});
        break;
    case Glyph::space:
        circle(0, 0, 6.3);
        path.addEllipse({0, 0}, 2.7, 6.3);
        line({{-6.3, 0}, {6.3, 0}});
        break;
    case Glyph::level:
        loop({{0, -6}, {6.5, -2.5}, {0, 1}, {-6.5, -2.5}});
        line({{-6.5, 2}, {0, 5.5}, {6.5, 2}});
        break;
    case Glyph::script:
        line({{-3, -4}, {-6.5, 0}, {-3, 4}});
        line({{1.2, -5.5}, {-1.2, 5.5}});
        line({{3, -4}, {6.5, 0}, {3, 4}});
        break;
    case Glyph::warning:
        loop({{0, -6.5}, {7, 6}, {-7, 6}});
        line({{0, -2}, {0, 1.2}});
        circle(0, 3.7, 0.2);
        break;
    case Glyph::shown:
        path.moveTo(-6, 0);
        path.quadTo(0, -7, 6, 0);
        path.quadTo(0, 7, -6, 0);
        circle(0, 0, 1.2);
        break;
    case Glyph::hidden:
        path.moveTo(-6, 0);
        path.quadTo(0, 7, 6, 0);
        break;
    default: return tool_path(glyph);
    }
    return path;
}

class GlyphEngine final : public QIconEngine {
public:
    explicit GlyphEngine(Glyph glyph) : glyph_(glyph) {}

    void paint(QPainter* painter, const QRect& rect, QIcon::Mode mode, QIcon::State) override {
        draw_glyph(*painter, glyph_, QRectF(rect).center(), std::min(rect.width(), rect.height()),
                   mode == QIcon::Disabled ? quiet_color : color_of(glyph_));
    }
    QPixmap pixmap(const QSize& size, QIcon::Mode mode, QIcon::State state) override {
        QPixmap pixmap(size);
        pixmap.fill(Qt::transparent);
        QPainter painter(&pixmap);
        paint(&painter, pixmap.rect(), mode, state);
        return pixmap;
    }
    QIconEngine* clone() const override { return new GlyphEngine(glyph_); }

private:
    Glyph glyph_;
};

/// Fusion's tick boxes have no edge to speak of on a dark panel.
class Style final : public QProxyStyle {
public:
    Style() : QProxyStyle("Fusion") {}

    void drawPrimitive(PrimitiveElement element, const QStyleOption* option, QPainter* painter,
                       const QWidget* widget) const override {
        QProxyStyle::drawPrimitive(element, option, painter, widget);
        if (element != PE_IndicatorCheckBox) return;
        painter->save();
        painter->setPen(quiet_color.darker(130));
        painter->setBrush(Qt::NoBrush);
        painter->drawRect(option->rect.adjusted(0, 0, -1, -1));
        painter->restore();
    }
};

} // namespace

void apply_theme() {
    QApplication::setStyle(new Style);
    const QColor text(222, 225, 230);
    QPalette palette(QColor(56, 60, 68), QColor(43, 46, 53));
    palette.setColor(QPalette::Base, QColor(30, 32, 38));
    palette.setColor(QPalette::AlternateBase, QColor(35, 38, 44));
    palette.setColor(QPalette::Highlight, QColor(58, 98, 156));
    palette.setColor(QPalette::PlaceholderText, quiet_color);
    palette.setColor(QPalette::Link, QColor(120, 175, 255));
    palette.setColor(QPalette::Disabled, QPalette::Light, Qt::transparent);
    for (const auto role : {QPalette::WindowText, QPalette::Text, QPalette::ButtonText, QPalette::HighlightedText}) {
        palette.setColor(role, text);
        palette.setColor(QPalette::Disabled, role, QColor(120, 125, 135));
    }
    QApplication::setPalette(palette);
    QApplication::setWindowIcon(icon_of(Glyph::portal));
}

QColor axis_color(int axis) {
    constexpr std::array colors{QColor(245, 80, 95), QColor(135, 215, 60), QColor(70, 150, 250)};
    return colors.at(static_cast<std::size_t>(axis));
}

QColor color_of(Glyph glyph) {
    switch (glyph) {
    case Glyph::light: return {255, 225, 130};
    case Glyph::portal: return {90, 215, 235};
    case Glyph::space: return {200, 150, 255};
    case Glyph::level: return {120, 175, 255};
    case Glyph::cutter: return cutter_color;
    case Glyph::stop: return error_color;
    case Glyph::play:
    case Glyph::player: return {130, 225, 140};
    case Glyph::agent:
    case Glyph::model: return {245, 155, 140};
    case Glyph::warning: return warning_color;
    case Glyph::shown:
    case Glyph::hidden: return quiet_color;
    default: return {205, 210, 220};
    }
}

void draw_glyph(QPainter& painter, Glyph glyph, const QPointF& centre, double size, const QColor& color) {
    painter.save();
    painter.setRenderHint(QPainter::Antialiasing);
    painter.translate(centre);
    painter.scale(size / 16, size / 16);
    painter.strokePath(path_of(glyph), QPen(color, 1.3, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
    painter.restore();
}

QIcon icon_of(Glyph glyph) {
    return QIcon(new GlyphEngine(glyph));
}

} // namespace fold::editor
