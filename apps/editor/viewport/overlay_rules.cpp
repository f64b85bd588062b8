// The overlay's arrows, from each object to those that its connections and its script's properties name.
#include "viewport/overlay.hpp"

#include "widgets/look.hpp"
#include "widgets/text.hpp"

#include <foldspace/editing/behaviours.hpp>

namespace fold::editor {
namespace {

constexpr std::size_t most_wires = 300;
constexpr double arrowhead_pixels = 12;
constexpr double arrowhead_degrees = 25;
/// How much of a wire shows at each end when the other is in another space.
constexpr double stub_metres = 0.7;
const QColor influence_color(255, 140, 220);

void add_arrowhead(QList<QLineF>& lines) {
    const QLineF back(lines.back().p2(), lines.back().p1());
    for (const double side : {-arrowhead_degrees, arrowhead_degrees})
        lines << QLineF::fromPolar(arrowhead_pixels, back.angle() + side).translated(back.p1());
}

} // namespace

void Overlay::add_wires(Document& document) {
    const Scene& scene = document.scene();
    const editing::Vista& view = views_.front();
    std::size_t shown = 0;
    for (const editing::Influence& wire : editing::influences_in(scene)) {
        const Place from = scene.pose(wire.from).place();
        const Place to = scene.pose(wire.to).place();
        if (from.space != view.space() && to.space != view.space()) continue;
        const dvec3 stub(0, stub_metres, 0);
        const std::array ends{from.space == view.space() ? from.position : to.position + stub,
                              to.space == view.space() ? to.position : from.position + stub};
        const bool is_selected = document.is_selected(wire.from) || document.is_selected(wire.to);
        Stroke stroke{.color = influence_color, .width = is_selected ? 2.5 : 1.2};
        trace(stroke, view, ends);
        if (stroke.lines.isEmpty() || (++shown > most_wires && !is_selected)) continue;

        QString text = qt(wire.label);
        if (from.space != to.space)
            text = QString("%1: %2 → %3").arg(text, label_of(scene, wire.from), label_of(scene, wire.to));
        if (is_selected) labels_.push_back({stroke.lines.back().center(), text, influence_color});
        add_arrowhead(stroke.lines);
        strokes_.push_back(std::move(stroke));
    }
}

} // namespace fold::editor
