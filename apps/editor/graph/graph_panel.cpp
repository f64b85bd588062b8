#include "graph/graph_panel.hpp"

#include "widgets/look.hpp"
#include "widgets/text.hpp"
#include "widgets/values.hpp"

#include <QAction>
#include <QFileDialog>
#include <QFormLayout>
#include <QLabel>
#include <QLineEdit>
#include <QScrollArea>

namespace fold::editor {
namespace {

using Draft = editing::GraphDraft;

/// "0.5", "1, 0, 0" and "[1, 0, 0]" are numbers. A bare word is a link.
std::string typed_as_json(const QString& typed) {
    if (typed.trimmed().isEmpty()) return "";
    for (const QString& reading : {typed, QString('[' + typed + ']')})
        if (const Result<Data> value = Data::parse(reading.toStdString())) return value->to_json();
    return Data(typed.trimmed().toStdString()).to_json();
}

} // namespace

GraphPanel::GraphPanel(Document& document)
    : document_(document), canvas_(new GraphCanvas), values_(new QScrollArea), status_(plain_label()) {
    canvas_->edit_wanted = [this](const GraphCanvas::Edit& change) { edit(change); };
    canvas_->node_selected = [this] { show_node(); };
    values_->setWidgetResizable(true);
    values_->setFrameShape(QFrame::NoFrame);
    values_->setFixedWidth(190);
    values_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    status_->setObjectName("graph-status");
    status_->setWordWrap(true);

    auto* row = new QHBoxLayout;
    row->addWidget(canvas_, 1);
    row->addWidget(values_);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(2, 2, 2, 2);
    layout->setSpacing(2);
    layout->addLayout(row, 1);
    layout->addWidget(status_);
}

void GraphPanel::show_material(const std::string& name) {
    const bool another = std::exchange(material_, name) != name;
    Level& level = document_.level();
    const Result<Draft> draft = Draft::read(level, name);
    canvas_->setEnabled(draft.has_value());
    canvas_->show_draft(draft.value_or(Draft()));
    if (another) canvas_->frame_all();
    show_node();

    QString trouble = draft || name.empty() ? "" : qt(draft.error().message);
    if (draft && !level.scene().material(name)->graph)
        if (const auto graph = level.assets()->graph(draft->to_json(), level.file_named(".")); !graph)
            trouble = qt(graph.error().message);
    QPalette colors = status_->palette();
    colors.setColor(QPalette::WindowText, trouble.isEmpty() ? quiet_color : error_color);
    status_->setPalette(colors);
    status_->setText(name.empty() ? "Make a material in the Materials panel." : qt(name) + "  " + trouble);
}

void GraphPanel::edit(const GraphCanvas::Edit& change) {
    if (!document_.is_editing()) return;
    Draft draft = canvas_->draft();
    document_.done(change(draft).and_then([&] { return draft.write(document_.level(), material_); }));
    show_material(material_);
}

QWidget* GraphPanel::value_editor(const std::string& node, std::string_view key, std::string_view otherwise,
                                  bool is_text) {
    const auto set = [this, node, key, is_text](const QString& typed) {
        const std::string json = is_text ? Data(typed.toStdString()).to_json() : typed_as_json(typed);
        edit([&](Draft& draft) { return draft.set(node, std::string(key), json); });
    };
    QLineEdit* editor = line_editor("node." + qt(key), set);
    editor->setPlaceholderText(qt(otherwise));
    const auto& values = canvas_->draft().find(node)->values;
    if (const auto value = values.find(std::string(key)); value != values.end())
        show_text(editor, qt(data_from(value->second).text().value_or(value->second)));
    if (key != "path") return editor;

    connect(
        editor->addAction(icon_of(Glyph::folder), QLineEdit::TrailingPosition), &QAction::triggered, this, [this, set] {
            const Level& level = document_.level();
            const QString chosen =
                QFileDialog::getOpenFileName(window(), "Choose an Image", qt_path(document_.folder()),
                                             file_filter("Images", {".png", ".jpg", ".jpeg", ".webp", ".tga", ".bmp"}));
            if (!chosen.isEmpty()) set(qt(level.path_to(file_path(chosen))));
        });
    return editor;
}

void GraphPanel::show_node() {
    const Draft::Node* node = canvas_->selected();
    QString now = node == nullptr ? "" : qt(material_) + '\n' + qt(node->id);
    if (node != nullptr)
        for (const auto& [key, value] : node->values) now += '\n' + qt(key) + qt(value);
    if (std::exchange(node_shown_, now) == now && values_->widget() != nullptr) return;

    auto* page = new QWidget;
    auto* rows = new QFormLayout(page);
    rows->setContentsMargins(4, 0, 2, 0);
    rows->setSpacing(3);
    if (node == nullptr) {
        QLabel* hint = plain_label("Select a node to set its values.");
        hint->setWordWrap(true);
        hint->setEnabled(false);
        rows->addRow(hint);
    } else {
        const std::string id = node->id;
        if (!id.empty()) {
            QLineEdit* name = line_editor("node.id", [this, id](const QString& typed) {
                edit([&](Draft& draft) { return draft.rename(id, typed.toStdString()); });
            });
            name->setText(qt(id));
            rows->addRow("Id", name);
        }
        for (const GraphSocket& input : node->inputs())
            rows->addRow(title_of(input.name), value_editor(id, input.name, input.otherwise, false));
        if (const GraphNodeKind* kind = node->kind())
            for (const GraphSetting& setting : kind->settings)
                rows->addRow(title_of(setting.name),
                             value_editor(id, setting.name, "", setting.example.starts_with('"')));
    }
    // One of its editors may be what led here.
    if (QWidget* old = values_->takeWidget()) old->deleteLater();
    values_->setWidget(page);
}

} // namespace fold::editor
