#pragma once

#include <foldspace/editing/graph_draft.hpp>

#include <QWidget>

namespace fold::editor {

/// A material graph as nodes and wires. It changes nothing itself, and asks for each edit.
class GraphCanvas final : public QWidget {
public:
    using Draft = editing::GraphDraft;
    using Edit = std::function<Result<>(Draft&)>;

    GraphCanvas();

    std::function<void(const Edit&)> edit_wanted;
    std::function<void()> node_selected;

    void show_draft(Draft draft);
    const Draft& draft() const { return draft_; }
    /// Null if none is.
    const Draft::Node* selected() const { return selected_ ? draft_.find(*selected_) : nullptr; }
    void frame_all();
    /// Offers every kind of node, to go at a point of the widget.
    void offer_nodes(const QPoint& at);

    /// Where a socket is in the widget.
    QPointF input_point(const std::string& node, std::string_view input) const;
    QPointF output_point(const std::string& node, std::size_t output) const;

protected:
    bool event(QEvent* event) override;
    void paintEvent(QPaintEvent*) override;
    void resizeEvent(QResizeEvent*) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    enum class Gesture { none, pan, move_node, from_output, from_input };

    QPointF to_graph(const QPointF& point) const { return (point - origin_) / zoom_; }
    std::optional<Draft::Wire> output_at(const QPointF& point) const;
    std::optional<Draft::Wire> input_at(const QPointF& point) const;
    void begin_wire_at_input(const Draft::Wire& input);
    void finish_wire(const QPointF& at);
    void paint_node(QPainter& painter, const Draft::Node& node) const;

    Draft draft_;
    std::vector<Draft::Wire> wires_;
    std::optional<std::string> selected_;
    QPointF origin_; ///< Where the graph's (0, 0) is in the widget.
    double zoom_ = 1;
    bool steered_ = false; ///< The user has moved the view, so a resize leaves it.

    Gesture gesture_ = Gesture::none;
    QPointF pressed_;
    QPointF cursor_;
    Draft::Wire loose_;                 ///< The end that is fixed of the wire being drawn.
    std::optional<Draft::Wire> lifted_; ///< The wire that it was, if it was pulled off an input.
};

} // namespace fold::editor
