#include "graph/graph_canvas.hpp"

#include "widgets/look.hpp"
#include "widgets/text.hpp"

#include <QMenu>
#include <QMouseEvent>
#include <QPainter>
#include <QPainterPath>

namespace fold::editor {
namespace {

using Node = editing::GraphDraft::Node;

constexpr double node_width = 160;
constexpr double row_height = 20;
constexpr double socket_reach = 10;
constexpr double smallest_legible_zoom = 0.75;

std::span<const GraphSocket> outputs_of(const Node& node) {
    return node.kind() != nullptr ? std::span(node.kind()->outputs) : std::span<const GraphSocket>();
}

/// The rows below a node's outputs: its inputs, then its settings.
std::vector<std::string_view> keys_of(const Node& node) {
    std::vector<std::string_view> keys;
    for (const GraphSocket& input : node.inputs()) keys.push_back(input.name);
    if (node.kind() != nullptr)
        for (const GraphSetting& setting : node.kind()->settings) keys.push_back(setting.name);
    return keys;
}

/// Row 0 is the title.
QRectF row_of(const Node& node, std::size_t row) {
    return {node.position.x, node.position.y + row_height * static_cast<double>(row), node_width, row_height};
}

QRectF box_of(const Node& node) {
    return row_of(node, 0) | row_of(node, outputs_of(node).size() + keys_of(node).size()).adjusted(0, 0, 0, 3);
}

QColor socket_color(int width) {
    constexpr std::array colors{QColor(200, 200, 205), QColor(140, 200, 240), QColor(140, 220, 160),
                                QColor(235, 205, 100), QColor(235, 140, 200)};
    return colors.at(static_cast<std::size_t>(width));
}

void paint_wire(QPainter& painter, const QPointF& from, const QPointF& to, const QColor& color) {
    const QPointF bend(std::max(std::abs(to.x() - from.x()) / 2, 25.0), 0);
    QPainterPath curve(from);
    curve.cubicTo(from + bend, to - bend, to);
    painter.strokePath(curve, QPen(color, 2));
}

} // namespace

GraphCanvas::GraphCanvas() {
    setFocusPolicy(Qt::ClickFocus);
    setMinimumSize(120, 60);
}

void GraphCanvas::show_draft(Draft draft) {
    draft_ = std::move(draft);
    wires_ = draft_.wires();
    update();
}

void GraphCanvas::frame_all() {
    QRectF all;
    for (const Node& node : draft_.nodes) all |= box_of(node);
    // Room on the left, for what is still to be added.
    all.adjust(draft_.nodes.size() == 1 ? -1.5 * node_width : -12, -8, 12, 8);
    zoom_ = std::clamp(std::min(width() / all.width(), height() / all.height()), smallest_legible_zoom, 1.0);
    // What does not fit hangs off the left and the bottom, so that the main outputs stay in sight.
    origin_ = QRectF(rect()).center() - all.center() * zoom_;
    origin_ = {std::min(origin_.x(), width() - all.right() * zoom_), std::max(origin_.y(), -all.top() * zoom_)};
    steered_ = false;
    update();
}

void GraphCanvas::offer_nodes(const QPoint& at) {
    auto* menu = new QMenu(this);
    menu->setAttribute(Qt::WA_DeleteOnClose);
    menu->setToolTipsVisible(true);
    QMenu* sources = menu->addMenu("Sources");
    QMenu* patterns = menu->addMenu("Patterns");
    QMenu* maths = menu->addMenu("Maths");
    for (const GraphNodeKind& kind : graph_node_kinds()) {
        const bool any_width = !kind.inputs.empty() && kind.inputs.front().otherwise.front() <= '9';
        QMenu* group = kind.inputs.empty() || kind.name == "texture" ? sources : any_width ? maths : patterns;
        group->setToolTipsVisible(true);
        QAction* action = group->addAction(title_of(kind.name), this, [this, &kind, place = to_graph(at)] {
            edit_wanted([&](Draft& draft) {
                return draft.add(kind.name, {place.x(), place.y()}).map([&](const std::string& id) { selected_ = id; });
            });
            node_selected();
        });
        action->setToolTip(tool_tip(qt(kind.summary)));
    }
    menu->popup(mapToGlobal(at));
}

QPointF GraphCanvas::input_point(const std::string& node, std::string_view input) const {
    const Node& owner = *draft_.find(node);
    const std::vector<std::string_view> keys = keys_of(owner);
    const auto place = static_cast<std::size_t>(std::find(keys.begin(), keys.end(), input) - keys.begin());
    const QRectF row = row_of(owner, 1 + outputs_of(owner).size() + place);
    return origin_ + QPointF(row.left(), row.center().y()) * zoom_;
}

QPointF GraphCanvas::output_point(const std::string& node, std::size_t output) const {
    const QRectF row = row_of(*draft_.find(node), 1 + output);
    return origin_ + QPointF(row.right(), row.center().y()) * zoom_;
}

std::optional<GraphCanvas::Draft::Wire> GraphCanvas::output_at(const QPointF& point) const {
    for (const Node& node : draft_.nodes)
        for (std::size_t output = 0; output < outputs_of(node).size(); ++output)
            if (QLineF(output_point(node.id, output), point).length() < socket_reach * zoom_)
                return Draft::Wire{.from = node.id, .output = output};
    return std::nullopt;
}

std::optional<GraphCanvas::Draft::Wire> GraphCanvas::input_at(const QPointF& point) const {
    for (const Node& node : draft_.nodes)
        for (const GraphSocket& input : node.inputs())
            if (QLineF(input_point(node.id, input.name), point).length() < socket_reach * zoom_)
                return Draft::Wire{.to = node.id, .input = std::string(input.name)};
    return std::nullopt;
}

void GraphCanvas::paint_node(QPainter& painter, const Node& node) const {
    painter.setPen(QPen(selected_ == node.id ? selection_color : QColor(15, 16, 20), 1.5));
    painter.setBrush(QColor(52, 56, 65));
    painter.drawRoundedRect(box_of(node), 4, 4);
    painter.fillRect(row_of(node, 0).adjusted(1, 1, -1, 0),
                     node.id.empty() ? QColor(125, 62, 66) : QColor(56, 88, 128));

    const auto write = [&](std::size_t row, const QString& text, Qt::Alignment side, const QColor& color) {
        const QRectF inside = row_of(node, row).adjusted(9, 0, -9, 0);
        painter.setPen(color);
        painter.drawText(inside, static_cast<int>(side | Qt::AlignVCenter | Qt::TextSingleLine),
                         fontMetrics().elidedText(text, Qt::ElideRight, static_cast<int>(inside.width())));
    };
    const auto socket = [&](double x, std::size_t row, int width) {
        painter.setPen(QColor(15, 16, 20));
        painter.setBrush(socket_color(width));
        painter.drawEllipse(QPointF(x, row_of(node, row).center().y()), 4.5, 4.5);
    };
    const QColor bright = palette().color(QPalette::Text);
    const QString kind = node.id.starts_with(node.type) ? "" : " · " + qt(node.type);
    write(0, node.id.empty() ? "Material" : qt(node.id) + kind, Qt::AlignLeft, Qt::white);
    std::size_t row = 1;
    for (const GraphSocket& output : outputs_of(node)) {
        write(row, qt(output.name), Qt::AlignRight, bright);
        socket(node.position.x + node_width, row++, output.width);
    }
    std::size_t input = 0;
    for (const std::string_view key : keys_of(node)) {
        const auto value = node.values.find(std::string(key));
        const bool is_input = input < node.inputs().size();
        const bool is_set = value != node.values.end();
        const bool is_shown = is_set && !(is_input && value->second.starts_with('"'));
        write(row, qt(key) + (is_shown ? "  " + qt(value->second) : ""), Qt::AlignLeft, is_set ? bright : quiet_color);
        if (is_input) socket(node.position.x, row, node.inputs()[input++].width);
        ++row;
    }
}

void GraphCanvas::paintEvent(QPaintEvent*) {
    QPainter painter(this);
    painter.fillRect(rect(), palette().color(QPalette::Base));
    painter.setRenderHint(QPainter::Antialiasing);
    for (const Draft::Wire& wire : wires_)
        if (!lifted_ || lifted_->to != wire.to || lifted_->input != wire.input)
            paint_wire(painter, output_point(wire.from, wire.output), input_point(wire.to, wire.input), quiet_color);
    if (gesture_ == Gesture::from_output && draft_.find(loose_.from) != nullptr)
        paint_wire(painter, output_point(loose_.from, loose_.output), cursor_, selection_color);
    if (gesture_ == Gesture::from_input && draft_.find(loose_.to) != nullptr)
        paint_wire(painter, cursor_, input_point(loose_.to, loose_.input), selection_color);
    if (draft_.nodes.size() == 1) {
        painter.setPen(quiet_color);
        painter.drawText(rect().adjusted(8, 6, 0, 0), Qt::AlignLeft | Qt::AlignTop, "Right-click to add a node.");
    }
    painter.translate(origin_);
    painter.scale(zoom_, zoom_);
    for (const Node& node : draft_.nodes) paint_node(painter, node);
}

void GraphCanvas::resizeEvent(QResizeEvent*) {
    if (!steered_) frame_all();
}

void GraphCanvas::begin_wire_at_input(const Draft::Wire& input) {
    const auto wire = std::find_if(wires_.begin(), wires_.end(), [&](const Draft::Wire& other) {
        return other.to == input.to && other.input == input.input;
    });
    if (wire != wires_.end()) lifted_ = *wire;
    loose_ = lifted_.value_or(input);
    gesture_ = lifted_ ? Gesture::from_output : Gesture::from_input;
}

void GraphCanvas::mousePressEvent(QMouseEvent* event) {
    pressed_ = cursor_ = event->position();
    if (event->button() == Qt::RightButton) return offer_nodes(event->pos());
    gesture_ = Gesture::pan;
    if (event->button() != Qt::LeftButton) return;
    if (const auto output = output_at(cursor_)) {
        loose_ = *output;
        gesture_ = Gesture::from_output;
    } else if (const auto input = input_at(cursor_)) {
        begin_wire_at_input(*input);
    } else {
        selected_.reset();
        for (const Node& node : draft_.nodes)
            if (box_of(node).contains(to_graph(cursor_))) {
                selected_ = node.id;
                gesture_ = Gesture::move_node;
            }
        node_selected();
    }
    update();
}

void GraphCanvas::mouseMoveEvent(QMouseEvent* event) {
    const QPointF step = event->position() - std::exchange(cursor_, event->position());
    if (gesture_ == Gesture::pan) {
        origin_ += step;
        steered_ = true;
    }
    if (gesture_ == Gesture::move_node && selected() != nullptr)
        (void)draft_.move(*selected_, selected()->position + dvec2(step.x(), step.y()) / zoom_);
    update();
}

void GraphCanvas::finish_wire(const QPointF& at) {
    const bool forward = gesture_ == Gesture::from_output;
    const std::optional<Draft::Wire> end = forward ? input_at(at) : output_at(at);
    const std::optional<Draft::Wire> lifted = std::exchange(lifted_, std::nullopt);
    if (lifted ? end && end->to == lifted->to && end->input == lifted->input : !end) return;
    edit_wanted([&](Draft& draft) -> Result<> {
        if (lifted) (void)draft.set(lifted->to, lifted->input, "");
        if (!end) return {};
        const Draft::Wire& source = forward ? loose_ : *end;
        const Draft::Wire& target = forward ? *end : loose_;
        return draft.connect({source.from, source.output, target.to, target.input});
    });
}

void GraphCanvas::mouseReleaseEvent(QMouseEvent* event) {
    if (gesture_ == Gesture::from_output || gesture_ == Gesture::from_input) finish_wire(event->position());
    if (gesture_ == Gesture::move_node && cursor_ != pressed_) edit_wanted([](Draft&) { return Result<>(); });
    gesture_ = Gesture::none;
    update();
}

void GraphCanvas::wheelEvent(QWheelEvent* event) {
    const QPointF fixed = to_graph(event->position());
    constexpr double zoom_a_wheel_step = 1.001;
    constexpr double least_zoom = 0.2;
    constexpr double greatest_zoom = 2.5;
    zoom_ = std::clamp(zoom_ * std::pow(zoom_a_wheel_step, event->angleDelta().y()), least_zoom, greatest_zoom);
    origin_ = event->position() - fixed * zoom_;
    steered_ = true;
    update();
}

bool GraphCanvas::event(QEvent* event) {
    // These keys are for the nodes here, not for the level's objects.
    if (event->type() == QEvent::ShortcutOverride) {
        const auto* key = static_cast<QKeyEvent*>(event);
        if (key->modifiers() == Qt::NoModifier && (key->key() == Qt::Key_Delete || key->key() == Qt::Key_F))
            event->accept();
    }
    return QWidget::event(event);
}

void GraphCanvas::keyPressEvent(QKeyEvent* event) {
    if (event->key() == Qt::Key_F) frame_all();
    if (event->key() != Qt::Key_Delete || selected() == nullptr) return;
    edit_wanted([id = *selected_](Draft& draft) { return draft.remove(id); });
    node_selected();
}

} // namespace fold::editor
