#include "panels/file_browser.hpp"

#include "widgets/look.hpp"
#include "widgets/text.hpp"

#include <foldspace/level/fields.hpp>

#include <QBoxLayout>
#include <QFileDialog>
#include <QFileSystemModel>
#include <QLineEdit>
#include <QToolButton>
#include <QTreeView>

namespace fold::editor {
namespace {

class FileModel final : public QFileSystemModel {
public:
    using QFileSystemModel::QFileSystemModel;

    QVariant data(const QModelIndex& index, int role) const override {
        if (role != Qt::DecorationRole) return QFileSystemModel::data(index, role);
        const QString name = fileName(index).toLower();
        const bool is_model = name.endsWith(".glb") || name.endsWith(".gltf");
        const bool is_level = name.endsWith(".level.json") || name.endsWith(".level") || name.endsWith(".map");
        if (is_image_file(name)) return icon_of(Glyph::image);
        if (name.endsWith(".lua")) return icon_of(Glyph::script);
        return icon_of(isDir(index) ? Glyph::folder : is_model ? Glyph::model : is_level ? Glyph::level : Glyph::sound);
    }
};

QStringList placeable_patterns() {
    QStringList patterns{"*.png", "*.jpg", "*.jpeg", "*.webp", "*.tga", "*.bmp"};
    for (const ComponentInfo& kind : component_kinds())
        for (const FieldInfo& field : kind.fields)
            if (field.type == FieldType::file)
                for (const std::string& ending : field.choices) patterns << "*" + qt(ending);
    return patterns;
}

} // namespace

FileBrowser::FileBrowser()
    : model_(new FileModel(this)), folder_(line_editor("folder", [this](const QString& typed) { show_folder(typed); })),
      tree_(new QTreeView) {
    model_->setNameFilters(placeable_patterns());
    model_->setNameFilterDisables(false);
    tree_->setModel(model_);
    tree_->setHeaderHidden(true);
    tree_->setIndentation(14);
    tree_->setDragDropMode(QAbstractItemView::DragOnly);
    for (int column = 1; column < model_->columnCount(); ++column) tree_->hideColumn(column);
    connect(tree_, &QTreeView::activated, this, [this](const QModelIndex& index) {
        if (!model_->isDir(index)) file_chosen(model_->filePath(index));
    });

    auto* browse = new QToolButton;
    browse->setText("…");
    browse->setToolTip("Show another folder");
    connect(browse, &QToolButton::clicked, this, [this] {
        const QString chosen = QFileDialog::getExistingDirectory(this, "Show Folder", model_->rootPath());
        if (!chosen.isEmpty()) show_folder(chosen);
    });
    auto* bar = new QHBoxLayout;
    bar->addWidget(folder_);
    bar->addWidget(browse);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(2, 2, 0, 0);
    layout->setSpacing(2);
    layout->addLayout(bar);
    layout->addWidget(tree_);
}

void FileBrowser::show_folder(const QString& folder) {
    if (QFileInfo(folder).isDir()) tree_->setRootIndex(model_->setRootPath(QDir(folder).absolutePath()));
    folder_->setText(model_->rootPath());
    folder_shown(model_->rootPath());
}

} // namespace fold::editor
