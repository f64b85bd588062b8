#pragma once

#include <QWidget>

class QFileSystemModel;
class QLineEdit;
class QTreeView;

namespace fold::editor {

/// The models, levels and sounds under a folder, to drag into the viewport.
class FileBrowser final : public QWidget {
public:
    FileBrowser();

    std::function<void(const QString& file)> file_chosen;
    std::function<void(const QString& folder)> folder_shown;

    void show_folder(const QString& folder);
    QTreeView& tree() { return *tree_; }

private:
    QFileSystemModel* model_;
    QLineEdit* folder_;
    QTreeView* tree_;
};

} // namespace fold::editor
