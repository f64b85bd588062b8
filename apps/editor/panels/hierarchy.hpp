#pragma once

#include "panels/hierarchy_model.hpp"

#include <QWidget>

class QLineEdit;
class QTreeView;

namespace fold::editor {

/// The tree of objects, with a search box.
class Hierarchy final : public QWidget {
public:
    explicit Hierarchy(Document& document);

    std::function<void(const QPoint& on_screen)> menu_wanted;
    std::function<void()> frame_wanted;
    std::function<void()> instance_file_wanted;

    void rename_current();
    void focus_search();
    QTreeView& tree() { return *tree_; }
    const HierarchyModel& model() const { return *model_; }

private:
    void catch_up(const Document::Update& update);
    void show_selection();
    void take_selection();
    void click(const QModelIndex& index);

    Document& document_;
    HierarchyModel* model_;
    QLineEdit* search_;
    QTreeView* tree_;
    bool syncing_ = false; ///< One of the two selections is being copied to the other.
};

} // namespace fold::editor
