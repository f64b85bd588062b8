#pragma once

#include "document/document.hpp"

#include <QAbstractItemModel>

namespace fold::editor {

/// The scene's tree for a view. It keeps its own copy of the shape, since Qt must hear of a change before it happens.
class HierarchyModel final : public QAbstractItemModel {
public:
    enum Column { label_column, mark_column, eye_column, column_count };

    HierarchyModel(Document& document, QObject* parent);

    /// Takes the scene's shape again. What is selected and expanded stays so, unless the level is another.
    void refresh(bool replaced);
    /// Shows only the objects whose id or name holds the text, and their ancestors.
    void set_search(const QString& text);

    ObjectId object_at(const QModelIndex& index) const;
    /// Invalid for an object that is not shown.
    QModelIndex index_of(ObjectId object, int column = 0) const;

    QModelIndex index(int row, int column, const QModelIndex& parent) const override;
    QModelIndex parent(const QModelIndex& index) const override;
    int rowCount(const QModelIndex& parent) const override;
    bool hasChildren(const QModelIndex& parent) const override { return HierarchyModel::rowCount(parent) > 0; }
    int columnCount(const QModelIndex&) const override { return column_count; }
    QVariant data(const QModelIndex& index, int role) const override;
    bool setData(const QModelIndex& index, const QVariant& value, int role) override;
    Qt::ItemFlags flags(const QModelIndex& index) const override;

    Qt::DropActions supportedDropActions() const override { return Qt::MoveAction; }
    QStringList mimeTypes() const override;
    QMimeData* mimeData(const QModelIndexList& indexes) const override;
    bool dropMimeData(const QMimeData* data, Qt::DropAction, int row, int, const QModelIndex& parent) override;

private:
    struct Node {
        ObjectId object; ///< None for a row that is not shown.
        ObjectId parent;
        int place = 0;
        std::vector<ObjectId> children;

        bool operator==(const Node&) const = default;
    };
    struct Shape {
        std::vector<Node> nodes; ///< By row of the scene.
        std::vector<ObjectId> roots;

        bool operator==(const Shape&) const = default;
    };

    const std::vector<ObjectId>& children_of(const QModelIndex& parent) const;
    std::vector<bool> rows_found() const;
    Shape shape_now() const;
    QVariant mark(ObjectId object, int role) const;

    Document& document_;
    QString search_;
    Shape shape_;
};

} // namespace fold::editor
