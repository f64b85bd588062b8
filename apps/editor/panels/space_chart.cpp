#include "panels/space_chart.hpp"

#include "viewport/overlay.hpp"
#include "widgets/look.hpp"
#include "widgets/text.hpp"

#include <QMouseEvent>
#include <QPainter>

namespace fold::editor {
namespace {

constexpr QSizeF chart_node{130, 26};
constexpr QSizeF chart_cell{240, 46};
constexpr QPointF chart_margin{12, 12};
constexpr double link_reach_pixels = 18;

} // namespace

SpaceChart::SpaceChart(Document& document) : document_(document) {
    setObjectName("spaces");
    document.listen([this](const Document::Update& update) {
        if (isVisible() && (update.hierarchy || update.space)) catch_up();
    });
}

void SpaceChart::catch_up() {
    map_ = editing::map_of_spaces(document_.scene());
    QRectF all;
    for (std::size_t node = 0; node < map_.nodes.size(); ++node) all |= node_box(node);
    setMinimumSize(
        QSizeF(all.right() + chart_cell.width() - chart_node.width(), all.bottom() + chart_margin.y()).toSize());
    update();
}

QRectF SpaceChart::node_box(std::size_t node) const {
    const ivec2 cell = map_.nodes[node].cell;
    return {chart_margin + QPointF(cell.x * chart_cell.width(), cell.y * chart_cell.height()), chart_node};
}

QRectF SpaceChart::box_of(SpaceId space) const {
    const auto node = std::ranges::find(map_.nodes, space, &editing::SpaceMap::Node::space);
    return node != map_.nodes.end() ? node_box(static_cast<std::size_t>(node - map_.nodes.begin())) : QRectF();
}

/// One within a column, or within a space, bows out to the right.
QPainterPath SpaceChart::path_of(const editing::SpaceMap::Link& link) const {
    const QRectF from = node_box(link.from);
    const QRectF to = node_box(link.to);
    const bool bows = from.left() == to.left();
    const QPointF apart(0, link.from == link.to ? chart_node.height() / 3 : 0);
    const QPointF start = QPointF(from.right(), from.center().y()) - apart;
    const QPointF end = QPointF(bows ? to.right() : to.left(), to.center().y()) + apart;
    const QPointF pull((chart_cell.width() - chart_node.width()) / 2, 0);
    QPainterPath path(start);
    path.cubicTo(start + pull, bows ? end + pull : end - pull, end);
    return path;
}

void SpaceChart::paintEvent(QPaintEvent*) {
    const Scene& scene = document_.scene();
    QPainter painter(this);
    painter.fillRect(rect(), palette().base());
    painter.setRenderHint(QPainter::Antialiasing);
    for (const editing::SpaceMap::Link& link : map_.links)
        painter.strokePath(path_of(link), QPen(color_of(Glyph::portal), 1.5));
    for (const editing::SpaceMap::Link& link : map_.links) {
        const auto* portal = scene.get<Portal>(link.portals.front());
        const QString text = link.portals.size() > 1 || portal == nullptr
                                 ? QString("%L1 doors").arg(link.portals.size())
                                 : qt(portal->link).left(12);
        paint_plate(painter, QRectF(path_of(link).pointAtPercent(0.5) - QPointF(60, 12), QSizeF(120, 24)),
                    Qt::AlignCenter, text, color_of(Glyph::portal));
    }
    for (std::size_t index = 0; index < map_.nodes.size(); ++index) {
        const editing::SpaceMap::Node& node = map_.nodes[index];
        const QRectF box = node_box(index);
        painter.setPen(QPen(node.space == document_.space() ? selection_color : color_of(Glyph::space), 1.5));
        painter.setBrush(palette().button());
        painter.drawRoundedRect(box, 5, 5);
        const bool is_troubled = node.loose_ends > 0;
        draw_glyph(painter, is_troubled ? Glyph::warning : Glyph::space, {box.left() + 14, box.center().y()}, 16,
                   color_of(is_troubled ? Glyph::warning : Glyph::space));
        const QRectF label = box.adjusted(28, 0, -4, 0);
        painter.setPen(palette().color(QPalette::Text));
        painter.drawText(
            label, Qt::AlignVCenter,
            fontMetrics().elidedText(label_of(scene, node.space), Qt::ElideMiddle, static_cast<int>(label.width())));
    }
}

void SpaceChart::mousePressEvent(QMouseEvent* event) {
    for (std::size_t node = 0; node < map_.nodes.size(); ++node)
        if (node_box(node).contains(event->position())) return space_chosen(map_.nodes[node].space);
    for (const editing::SpaceMap::Link& link : map_.links) {
        if (QLineF(path_of(link).pointAtPercent(0.5), event->position()).length() > link_reach_pixels) continue;
        // Another click goes on to the link's next door.
        const auto current = std::ranges::find(link.portals, document_.current());
        const bool is_last = current == link.portals.end() || current + 1 == link.portals.end();
        document_.select({is_last ? link.portals.front() : *(current + 1)});
        return frame_wanted();
    }
}

} // namespace fold::editor
