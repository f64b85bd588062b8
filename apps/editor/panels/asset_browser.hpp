#pragma once

#include "document/document.hpp"
#include "panels/thumbnails.hpp"
#include "widgets/look.hpp"

#include <QAbstractListModel>
#include <QWidget>

class QLineEdit;
class QListView;

namespace fold::editor {

/// The level's materials, and the images, models and levels under a folder, each with its thumbnail once it is in
/// sight.
class AssetList final : public QAbstractListModel {
public:
    struct Asset {
        QString name;
        Glyph glyph = Glyph::image;
        QString file;                             ///< Empty for a material.
        std::shared_ptr<const Material> material; ///< Any change to one makes another.
        qint64 modified = 0;

        bool operator==(const Asset&) const = default;
    };

    AssetList(Document& document, QObject* parent);

    void list_files(const QString& folder);
    /// Takes in the level's materials, and shows what has the text in its name.
    void refresh(const QString& search);
    /// Until then, only images get thumbnails.
    void start_rendering();

    const Asset& asset_at(const QModelIndex& index) const { return shown_.at(static_cast<std::size_t>(index.row())); }
    bool has_thumbnail(const QModelIndex& index) const;

    int rowCount(const QModelIndex& parent) const override {
        return parent.isValid() ? 0 : static_cast<int>(shown_.size());
    }
    QVariant data(const QModelIndex& index, int role) const override;
    Qt::ItemFlags flags(const QModelIndex&) const override;
    QMimeData* mimeData(const QModelIndexList& indexes) const override;

private:
    struct Pictured {
        Asset asset; ///< As it was when its thumbnail was last asked for.
        QPixmap thumbnail;
    };

    void ask_for_thumbnail(const Asset& asset);
    void repaint_all();

    Document& document_;
    std::vector<Asset> files_;
    std::vector<Asset> shown_;
    std::map<std::pair<QString, QString>, Pictured> pictured_; ///< By name and file.
    bool renders_ = false;
    Thumbnails thumbnails_;
};

/// Things to drag into the viewport.
class AssetBrowser final : public QWidget {
public:
    explicit AssetBrowser(Document& document);

    std::function<void(const AssetList::Asset&)> chosen;

    void show_folder(const QString& folder);
    AssetList& list() { return *list_; }
    QListView& view() { return *view_; }

protected:
    void showEvent(QShowEvent*) override { look_again(); }
    void enterEvent(QEnterEvent*) override { look_again(); }

private:
    void look_again();

    AssetList* list_;
    QLineEdit* search_;
    QListView* view_;
    QString folder_;
};

} // namespace fold::editor
