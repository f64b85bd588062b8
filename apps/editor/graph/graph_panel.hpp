#pragma once

#include "document/document.hpp"
#include "graph/graph_canvas.hpp"

class QLabel;
class QScrollArea;

namespace fold::editor {

/// One material's graph, the selected node's values, and why the graph does not compile if it does not.
class GraphPanel final : public QWidget {
public:
    explicit GraphPanel(Document& document);

    /// Reads the graph again. An empty name shows none.
    void show_material(const std::string& name);
    GraphCanvas& canvas() { return *canvas_; }

private:
    void edit(const GraphCanvas::Edit& change);
    void show_node();
    QWidget* value_editor(const std::string& node, std::string_view key, std::string_view otherwise, bool is_text);

    Document& document_;
    std::string material_;
    GraphCanvas* canvas_;
    QScrollArea* values_;
    QLabel* status_;
    QString node_shown_; ///< Its id and values, so that the editors are remade only when those change.
};

} // namespace fold::editor
