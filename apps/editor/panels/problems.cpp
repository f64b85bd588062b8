#include "panels/problems.hpp"

#include "widgets/look.hpp"
#include "widgets/text.hpp"

#include <QHeaderView>
#include <QPushButton>

namespace fold::editor {
namespace {

enum Column { object_column, message_column, fix_column };

/// Buttons are slow to make. The rest of the fixes are in the inspector.
constexpr int most_buttons = 100;

} // namespace

Problems::Problems(Document& document) : document_(document) {
    setColumnCount(3);
    setHeaderHidden(true);
    setRootIsDecorated(false);
    header()->setStretchLastSection(false);
    header()->setSectionResizeMode(QHeaderView::ResizeToContents);
    header()->setSectionResizeMode(message_column, QHeaderView::Stretch);
    connect(this, &QTreeWidget::itemClicked, this, [this](const QTreeWidgetItem* item) {
        const std::string id = item->data(object_column, Qt::UserRole).toString().toStdString();
        if (const ObjectId object = document_.scene().find(id)) document_.select({object});
    });
    connect(this, &QTreeWidget::itemDoubleClicked, this, [this] { frame_wanted(); });
    document.listen([this](const Document::Update& update) {
        if (update.problems) rebuild();
    });
}

void Problems::rebuild() {
    clear();
    int buttons = 0;
    for (const Problem& problem : document_.problems()) {
        const QString where =
            problem.object.empty() ? qt_path(std::filesystem::path(problem.file).filename()) : qt(problem.object);
        auto* item = new QTreeWidgetItem(this, {where.left(40), qt(problem.message + " " + problem.cure)});
        item->setData(object_column, Qt::UserRole, qt(problem.object));
        item->setIcon(object_column, icon_of(Glyph::warning));
        item->setForeground(object_column, problem.severity == Severity::error ? error_color : warning_color);
        item->setToolTip(message_column, tool_tip(qt(to_string(problem))));
        const auto fix = buttons < most_buttons ? quick_fix_label(document_.scene(), problem) : std::nullopt;
        if (!fix) continue;
        ++buttons;
        auto* button = new QPushButton(menu_text(qt(*fix)));
        button->setObjectName("fix");
        connect(button, &QPushButton::clicked, this,
                [this, problem] { document_.done(quick_fix(document_.scene(), problem)); });
        setItemWidget(item, fix_column, button);
    }
}

} // namespace fold::editor
