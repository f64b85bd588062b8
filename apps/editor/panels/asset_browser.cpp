#include "panels/asset_browser.hpp"

#include "widgets/text.hpp"

#include <QBoxLayout>
#include <QDateTime>
#include <QDir>
#include <QLineEdit>
#include <QListView>
#include <QMimeData>
#include <QUrl>

#include <deque>

namespace fold::editor {
namespace {

/// The nearest folders come first, so a level in a home folder does not wait for all of that.
constexpr int most_entries_seen = 4000;
constexpr int shown_side = 60;

std::optional<Glyph> glyph_for_file(const QString& name) {
    const auto ends = [&](const char* ending) { return name.endsWith(ending, Qt::CaseInsensitive); };
    if (is_image_file(name)) return Glyph::image;
    if (ends(".glb") || ends(".gltf")) return Glyph::model;
    if (ends(".level.json") || ends(".map")) return Glyph::level;
    return std::nullopt;
}

} // namespace

AssetList::AssetList(Document& document, QObject* parent) : QAbstractListModel(parent), document_(document) {}

void AssetList::list_files(const QString& folder) {
    files_.clear();
    int seen = 0;
    for (std::deque waiting{folder}; !waiting.empty() && seen < most_entries_seen; waiting.pop_front()) {
        for (const QFileInfo& entry :
             QDir(waiting.front()).entryInfoList(QDir::AllEntries | QDir::NoDotAndDotDot, QDir::Name)) {
            if (++seen > most_entries_seen) break;
            if (entry.isDir())
                waiting.push_back(entry.filePath());
            else if (const std::optional<Glyph> glyph = glyph_for_file(entry.fileName()))
                files_.push_back(
                    {entry.fileName(), *glyph, entry.filePath(), nullptr, entry.lastModified().toMSecsSinceEpoch()});
        }
    }
}

void AssetList::refresh(const QString& search) {
    std::vector<Asset> assets;
    for (const std::string& name : document_.level().own_materials())
        assets.push_back({qt(name), Glyph::texture, {}, document_.scene().material(name)});
    assets.insert(assets.end(), files_.begin(), files_.end());
    std::erase_if(assets,
                  [&](const Asset& asset) { return !asset.name.contains(search.trimmed(), Qt::CaseInsensitive); });
    if (assets == shown_) return;
    beginResetModel();
    shown_ = std::move(assets);
    endResetModel();
}

void AssetList::start_rendering() {
    if (!std::exchange(renders_, true)) repaint_all();
}

void AssetList::repaint_all() {
    if (!shown_.empty()) Q_EMIT dataChanged(index(0), index(rowCount({}) - 1), {Qt::DecorationRole});
}

void AssetList::ask_for_thumbnail(const Asset& asset) {
    const std::pair key(asset.name, asset.file);
    if (asset.glyph == Glyph::level || (!renders_ && asset.glyph != Glyph::image) || pictured_[key].asset == asset)
        return;
    pictured_[key].asset = asset;
    const auto take = [this, key](const QImage& image) {
        pictured_[key].thumbnail = QPixmap::fromImage(image);
        repaint_all();
    };
    if (asset.material)
        thumbnails_.of_material(asset.material, take);
    else
        thumbnails_.of_file(document_.level().assets(), file_path(asset.file), asset.glyph == Glyph::image, take);
}

bool AssetList::has_thumbnail(const QModelIndex& index) const {
    const auto found = pictured_.find({asset_at(index).name, asset_at(index).file});
    return found != pictured_.end() && !found->second.thumbnail.isNull();
}

QVariant AssetList::data(const QModelIndex& index, int role) const {
    const Asset& asset = asset_at(index);
    if (role == Qt::DisplayRole) return asset.material ? asset.name : asset.name.section('.', 0, 0);
    if (role == Qt::ToolTipRole) return tool_tip(asset.material ? "The material " + asset.name : asset.file);
    if (role != Qt::DecorationRole) return {};
    // A view asks only for what it shows.
    const_cast<AssetList*>(this)->ask_for_thumbnail(asset);
    return has_thumbnail(index) ? QIcon(pictured_.at({asset.name, asset.file}).thumbnail) : icon_of(asset.glyph);
}

Qt::ItemFlags AssetList::flags(const QModelIndex&) const {
    return Qt::ItemIsEnabled | Qt::ItemIsSelectable | Qt::ItemIsDragEnabled;
}

QMimeData* AssetList::mimeData(const QModelIndexList& indexes) const {
    const Asset& asset = asset_at(indexes.front());
    auto* data = new QMimeData;
    if (asset.material)
        data->setData(material_mime_type, asset.name.toUtf8());
    else
        data->setUrls({QUrl::fromLocalFile(asset.file)});
    return data;
}

AssetBrowser::AssetBrowser(Document& document)
    : list_(new AssetList(document, this)), search_(new QLineEdit), view_(new QListView) {
    search_->setObjectName("assets.search");
    search_->setPlaceholderText("Search");
    search_->setClearButtonEnabled(true);
    view_->setModel(list_);
    view_->setViewMode(QListView::IconMode);
    view_->setMovement(QListView::Static);
    view_->setResizeMode(QListView::Adjust);
    view_->setIconSize({shown_side, shown_side});
    view_->setGridSize({shown_side + 6, shown_side + fontMetrics().height() + 6});
    view_->setUniformItemSizes(true);
    view_->setDragDropMode(QAbstractItemView::DragOnly);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(2, 2, 0, 0);
    layout->setSpacing(2);
    layout->addWidget(search_);
    layout->addWidget(view_);

    connect(search_, &QLineEdit::textChanged, this, [this] { list_->refresh(search_->text()); });
    connect(view_, &QListView::activated, this,
            [this](const QModelIndex& index) { chosen(AssetList::Asset(list_->asset_at(index))); });
    // Later, since the change may come from a drag that began in the list.
    auto* soon = new QTimer(this);
    soon->setSingleShot(true);
    soon->callOnTimeout([this] { list_->refresh(search_->text()); });
    document.listen([this, soon, &document](const Document::Update& update) {
        if (update.state && isVisible() && document.is_editing()) soon->start(0);
    });
}

void AssetBrowser::show_folder(const QString& folder) {
    folder_ = folder;
    if (isVisible()) look_again();
}

void AssetBrowser::look_again() {
    if (!folder_.isEmpty()) list_->list_files(folder_);
    list_->refresh(search_->text());
}

} // namespace fold::editor
