#include "panels/hierarchy_model.hpp"

#include "widgets/look.hpp"
#include "widgets/text.hpp"

#include <foldspace/level/fields.hpp>
#include <foldspace/scene/simulation_components.hpp>

#include <QFont>
#include <QMimeData>

namespace fold::editor {
namespace {

/// It carries nothing: what is dragged is the selection.
constexpr const char* selection_type = "application/x-foldspace-selection";

Glyph glyph_of(const Scene& scene, ObjectId object) {
    constexpr std::array shapes{Glyph::brush, Glyph::ramp, Glyph::stairs, Glyph::arch, Glyph::cylinder, Glyph::room};
    if (const auto* brush = scene.get<Brush>(object))
        return brush->subtract ? Glyph::cutter : shapes.at(static_cast<std::size_t>(brush->shape));
    const std::array<std::pair<const void*, Glyph>, 10> kinds{{{scene.get<Space>(object), Glyph::space},
                                                               {scene.get<LevelInstance>(object), Glyph::level},
                                                               {scene.get<Portal>(object), Glyph::portal},
                                                               {scene.get<Player>(object), Glyph::player},
                                                               {scene.get<Agent>(object), Glyph::agent},
                                                               {scene.get<ModelInstance>(object), Glyph::model},
                                                               {scene.get<Primitive>(object), Glyph::mesh},
                                                               {scene.get<Light>(object), Glyph::light},
                                                               {scene.get<Camera>(object), Glyph::camera},
                                                               {scene.get<Sound>(object), Glyph::sound}}};
    for (const auto& [component, glyph] : kinds)
        if (component != nullptr) return glyph;
    for (const ComponentInfo& kind : component_kinds())
        if (std::ranges::any_of(kind.fields, &FieldInfo::extent) && component_json(scene, object, kind.key))
            return Glyph::volume;
    return scene.get<RigidFrame>(object) != nullptr ? Glyph::frame : Glyph::folder;
}

} // namespace

HierarchyModel::HierarchyModel(Document& document, QObject* parent) : QAbstractItemModel(parent), document_(document) {}

std::vector<bool> HierarchyModel::rows_found() const {
    const Scene& scene = document_.scene();
    std::vector<bool> found(scene.row_count(), search_.isEmpty());
    for (std::uint32_t row = 0; row < scene.row_count() && !search_.isEmpty(); ++row) {
        ObjectId object = scene.at_row(row);
        if (!object || !(qt(scene.id(object)).contains(search_, Qt::CaseInsensitive) ||
                         qt(scene.name(object)).contains(search_, Qt::CaseInsensitive)))
            continue;
        for (; object && !found[object.row]; object = scene.parent(object)) found[object.row] = true;
    }
    return found;
}

HierarchyModel::Shape HierarchyModel::shape_now() const {
    const Scene& scene = document_.scene();
    const std::vector<bool> found = rows_found();
    Shape shape{std::vector<Node>(scene.row_count())};
    std::vector<ObjectId> waiting{ObjectId()};
    while (!waiting.empty()) {
        const ObjectId parent = waiting.back();
        waiting.pop_back();
        std::vector<ObjectId>& shown = parent ? shape.nodes[parent.row].children : shape.roots;
        for (const ObjectId child : scene.children(parent)) {
            if (!found[child.row]) continue;
            shape.nodes[child.row] = {child, parent, static_cast<int>(shown.size())};
            shown.push_back(child);
            waiting.push_back(child);
        }
    }
    return shape;
}

void HierarchyModel::refresh(bool replaced) {
    Shape shape = shape_now();
    if (replaced) {
        beginResetModel();
        shape_ = std::move(shape);
        return endResetModel();
    }
    // A view lays out every row again, which most edits give it no cause to.
    if (shape == shape_) return;
    Q_EMIT layoutAboutToBeChanged();
    const QModelIndexList before = persistentIndexList();
    std::vector<ObjectId> objects;
    for (const QModelIndex& index : before) objects.push_back(shape_.nodes[index.internalId()].object);
    shape_ = std::move(shape);
    QModelIndexList after;
    for (const ObjectId object : objects) after << index_of(object, before[after.size()].column());
    changePersistentIndexList(before, after);
    Q_EMIT layoutChanged();
}

void HierarchyModel::set_search(const QString& text) {
    search_ = text.trimmed();
    refresh(false);
}

ObjectId HierarchyModel::object_at(const QModelIndex& index) const {
    const ObjectId object = index.isValid() ? shape_.nodes[index.internalId()].object : ObjectId();
    return document_.scene().contains(object) ? object : ObjectId();
}

QModelIndex HierarchyModel::index_of(ObjectId object, int column) const {
    if (object.row >= shape_.nodes.size() || shape_.nodes[object.row].object != object) return {};
    return createIndex(shape_.nodes[object.row].place, column, object.row);
}

const std::vector<ObjectId>& HierarchyModel::children_of(const QModelIndex& parent) const {
    return parent.isValid() ? shape_.nodes[parent.internalId()].children : shape_.roots;
}

QModelIndex HierarchyModel::index(int row, int column, const QModelIndex& parent) const {
    if (row < 0 || row >= rowCount(parent)) return {};
    return createIndex(row, column, children_of(parent)[static_cast<std::size_t>(row)].row);
}

QModelIndex HierarchyModel::parent(const QModelIndex& index) const {
    return index.isValid() ? index_of(shape_.nodes[index.internalId()].parent) : QModelIndex();
}

int HierarchyModel::rowCount(const QModelIndex& parent) const {
    return parent.column() > 0 ? 0 : static_cast<int>(children_of(parent).size());
}

QVariant HierarchyModel::mark(ObjectId object, int role) const {
    QStringList lines;
    for (const Problem* problem : document_.problems_of(object)) lines << qt(problem->message);
    const bool troubled = !lines.isEmpty();
    if (const auto* instance = document_.scene().get<LevelInstance>(object))
        lines << QString("Shows %1. Click to edit it in place.").arg(qt(instance->path));
    if (lines.isEmpty()) return {};
    if (role == Qt::DecorationRole) return icon_of(troubled ? Glyph::warning : Glyph::level);
    return role == Qt::ToolTipRole ? tool_tip(lines.join('\n')) : QVariant();
}

QVariant HierarchyModel::data(const QModelIndex& index, int role) const {
    const Scene& scene = document_.scene();
    const ObjectId object = object_at(index);
    if (!object) return {};
    const ObjectId owner = scene.instance_of(object);
    if (index.column() == mark_column) return mark(object, role);
    if (index.column() == eye_column) {
        if (owner || role != Qt::DecorationRole) return {};
        if (editing::is_locked(scene, object)) return icon_of(Glyph::lock);
        return icon_of(scene.visible(object) ? Glyph::shown : Glyph::hidden);
    }
    switch (role) {
    case Qt::DisplayRole:
    case Qt::EditRole: {
        const QString label = label_of(scene, object);
        const QString prefix = owner ? qt(scene.id(owner)) + '/' : QString();
        return label.startsWith(prefix) ? label.mid(prefix.size()) : label;
    }
    case Qt::DecorationRole: return icon_of(glyph_of(scene, object));
    case Qt::ForegroundRole: return owner || !scene.in_world(object) ? quiet_color : QVariant();
    case Qt::ToolTipRole:
        return tool_tip(qt(scene.id(object)) + (owner ? " is read-only: it is in another file." : ""));
    case Qt::FontRole: {
        QFont font;
        font.setItalic(static_cast<bool>(owner));
        return font;
    }
    default: return {};
    }
}

bool HierarchyModel::setData(const QModelIndex& index, const QVariant& value, int role) {
    Scene& scene = document_.scene();
    const ObjectId object = object_at(index);
    if (!object || role != Qt::EditRole || value.toString() == label_of(scene, object)) return false;
    const std::string text = value.toString().toStdString();
    return document_.edit("Rename", [&] {
        return scene.name(object).empty() ? rename(scene, object, text) : scene.set_name(object, text);
    });
}

Qt::ItemFlags HierarchyModel::flags(const QModelIndex& index) const {
    const ObjectId object = object_at(index);
    if (!object) return Qt::ItemIsDropEnabled;
    Qt::ItemFlags flags = Qt::ItemIsEnabled | Qt::ItemIsSelectable;
    if (document_.scene().instance_of(object)) return flags;
    flags.setFlag(Qt::ItemIsEditable, index.column() == label_column);
    return flags | Qt::ItemIsDragEnabled | Qt::ItemIsDropEnabled;
}

QStringList HierarchyModel::mimeTypes() const {
    return {selection_type};
}

QMimeData* HierarchyModel::mimeData(const QModelIndexList&) const {
    auto* data = new QMimeData;
    data->setData(selection_type, {});
    return data;
}

bool HierarchyModel::dropMimeData(const QMimeData*, Qt::DropAction, int row, int, const QModelIndex& parent) {
    Scene& scene = document_.scene();
    const ObjectId target = object_at(parent);
    const std::span<const ObjectId> siblings = scene.children(target);
    const ObjectId next = object_at(index(row, 0, parent.siblingAtColumn(0)));
    const auto place = static_cast<std::size_t>(std::find(siblings.begin(), siblings.end(), next) - siblings.begin());
    document_.done(reparent(scene, document_.selection(), target, place));
    // True would make the view remove the rows that it dragged.
    return false;
}

} // namespace fold::editor
