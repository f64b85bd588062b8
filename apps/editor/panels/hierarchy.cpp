#include "panels/hierarchy.hpp"

#include <QBoxLayout>
#include <QHeaderView>
#include <QLineEdit>
#include <QScopedValueRollback>
#include <QTreeView>

namespace fold::editor {
namespace {

constexpr int icon_column_width = 22;
constexpr int search_delay_ms = 150;
/// Qt's time for a selection grows with the square of its separate runs of rows.
constexpr qsizetype most_runs_shown = 1000;

} // namespace

Hierarchy::Hierarchy(Document& document)
    : document_(document), model_(new HierarchyModel(document, this)), search_(new QLineEdit), tree_(new QTreeView) {
    search_->setObjectName("search");
    search_->setPlaceholderText("Search");
    search_->setClearButtonEnabled(true);
    tree_->setModel(model_);
    tree_->setHeaderHidden(true);
    tree_->setUniformRowHeights(true);
    tree_->setIndentation(14);
    tree_->setExpandsOnDoubleClick(false);
    tree_->setEditTriggers(QAbstractItemView::NoEditTriggers);
    tree_->setSelectionMode(QAbstractItemView::ExtendedSelection);
    tree_->setDragDropMode(QAbstractItemView::InternalMove);
    tree_->setAutoExpandDelay(700);
    tree_->setContextMenuPolicy(Qt::CustomContextMenu);
    QHeaderView* header = tree_->header();
    header->setStretchLastSection(false);
    header->setMinimumSectionSize(icon_column_width);
    header->setDefaultSectionSize(icon_column_width);
    header->setSectionResizeMode(HierarchyModel::label_column, QHeaderView::Stretch);

    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(2, 2, 0, 0);
    layout->setSpacing(2);
    layout->addWidget(search_);
    layout->addWidget(tree_);

    auto* typing = new QTimer(this);
    typing->setSingleShot(true);
    connect(search_, &QLineEdit::textChanged, this, [typing] { typing->start(search_delay_ms); });
    typing->callOnTimeout([this] {
        const QScopedValueRollback guard(syncing_, true);
        tree_->selectionModel()->clearSelection();
        tree_->collapseAll();
        model_->set_search(search_->text());
        if (!search_->text().trimmed().isEmpty()) tree_->expandAll();
        show_selection();
    });
    connect(tree_->selectionModel(), &QItemSelectionModel::selectionChanged, this, [this] { take_selection(); });
    connect(tree_, &QTreeView::clicked, this, [this](const QModelIndex& index) { click(index); });
    connect(tree_, &QTreeView::doubleClicked, this, [this](const QModelIndex& index) {
        if (index.column() == HierarchyModel::label_column) frame_wanted();
    });
    connect(tree_, &QWidget::customContextMenuRequested, this,
            [this](const QPoint& at) { menu_wanted(tree_->viewport()->mapToGlobal(at)); });
    document.listen([this](const Document::Update& update) { catch_up(update); });
}

void Hierarchy::rename_current() {
    const QModelIndex index = model_->index_of(document_.current());
    if (index.flags().testFlag(Qt::ItemIsEditable)) tree_->edit(index);
}

void Hierarchy::focus_search() {
    search_->setFocus();
    search_->selectAll();
}

void Hierarchy::catch_up(const Document::Update& update) {
    if (update.problems || update.hierarchy) tree_->viewport()->update();
    if (syncing_) return;
    const QScopedValueRollback guard(syncing_, true);
    if (update.hierarchy) {
        // Otherwise Qt would track each selected row through the change.
        tree_->selectionModel()->clearSelection();
        model_->refresh(update.replaced);
    }
    if (update.hierarchy || update.selection) show_selection();
}

void Hierarchy::show_selection() {
    QItemSelection runs;
    QModelIndex first;
    QModelIndex last;
    const auto end_run = [&] {
        if (first.isValid()) runs.select(first, last.siblingAtColumn(HierarchyModel::eye_column));
    };
    for (const ObjectId object : document_.selection()) {
        const QModelIndex index = model_->index_of(object);
        if (!index.isValid()) continue;
        if (runs.size() == most_runs_shown) break;
        if (!first.isValid() || index.row() != last.row() + 1 || index.parent() != last.parent()) {
            end_run();
            first = index;
        }
        last = index;
    }
    end_run();
    const QModelIndex current = model_->index_of(document_.current());
    tree_->selectionModel()->setCurrentIndex(current, QItemSelectionModel::NoUpdate);
    tree_->selectionModel()->select(runs, QItemSelectionModel::ClearAndSelect);
    if (current.isValid()) tree_->scrollTo(current);
}

void Hierarchy::take_selection() {
    if (syncing_) return;
    const QScopedValueRollback guard(syncing_, true);
    std::vector<ObjectId> objects;
    for (const QItemSelectionRange& run : tree_->selectionModel()->selection())
        for (int row = run.top(); row <= run.bottom() && run.left() == 0; ++row)
            objects.push_back(model_->object_at(model_->index(row, 0, run.parent())));
    document_.select(std::move(objects));
}

void Hierarchy::click(const QModelIndex& index) {
    Scene& scene = document_.scene();
    const ObjectId object = model_->object_at(index);
    if (index.column() == HierarchyModel::mark_column && scene.get<LevelInstance>(object) != nullptr &&
        document_.problems_of(object).empty())
        return instance_file_wanted();
    if (index.column() != HierarchyModel::eye_column || !object || scene.instance_of(object)) return;
    if (editing::is_locked(scene, object) || editing::is_concealed(scene, object)) {
        editing::set_locked(scene, object, false);
        editing::set_concealed(scene, object, false);
        return document_.changed();
    }
    const bool show = !scene.visible(object);
    document_.edit(show ? "Show" : "Hide", [&] { return scene.set_visible(object, show); });
}

} // namespace fold::editor
