#pragma once

#include "document/document.hpp"

#include <foldspace/editing/plans.hpp>

#include <QWidget>

namespace fold::editor {

/// Which spaces link to which. A click on a space goes there, and one on a link selects a portal of it.
class SpaceChart final : public QWidget {
public:
    explicit SpaceChart(Document& document);

    std::function<void(SpaceId)> space_chosen;
    std::function<void()> frame_wanted;

    /// Empty for a space that it does not show.
    QRectF box_of(SpaceId space) const;

protected:
    void paintEvent(QPaintEvent*) override;
    void showEvent(QShowEvent*) override { catch_up(); }
    void mousePressEvent(QMouseEvent* event) override;

private:
    void catch_up();
    QRectF node_box(std::size_t node) const;
    QPainterPath path_of(const editing::SpaceMap::Link& link) const;

    Document& document_;
    editing::SpaceMap map_;
};

} // namespace fold::editor
