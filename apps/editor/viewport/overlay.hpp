#pragma once

#include "document/document.hpp"

#include <foldspace/editing/gizmo.hpp>
#include <foldspace/navigation/navigation.hpp>

#include <QColor>
#include <QLineF>
#include <QPainterPath>

class QPainter;

namespace fold::editor {

/// The tool for brushes that has the mouse, in place of the gizmo.
enum class Craft { none, draw, shape, clip, texture };

/// What is drawn over the picture, worked out for one lens, so that painting is cheap and picking agrees with it.
class Overlay {
public:
    struct Options {
        bool grid = true;
        bool icons = true;
        bool navigation = false;
        editing::Tool tool = editing::Tool::move;
        Craft craft = Craft::none;
        bool local_axes = false;
    };

    /// `seen_through` is the route by which the selection was last picked.
    void compute(Document& document, const editing::Lens& lens, double focus, const Options& options,
                 std::span<const ObjectId> seen_through);
    void paint(QPainter& painter, std::optional<editing::Handle> lit) const;

    const editing::Lens& lens() const { return views_.front().lens; }
    std::span<const editing::Vista> views() const { return views_; }
    std::span<const editing::Marker> markers() const { return markers_; }
    std::span<const editing::HandleShape> handles() const { return handles_; }
    const std::optional<editing::Gizmo>& gizmo() const { return gizmo_; }
    const Route& gizmo_route() const { return gizmo_route_; }

    struct PlacedGrip {
        editing::Grip grip;
        dvec2 pixel{0};
        editing::Lens lens; ///< In the brush's space.
    };
    /// The nearest within a few pixels, or null.
    const PlacedGrip* grip_at(const dvec2& pixel) const;

    struct Stroke {
        QList<QLineF> lines;
        QColor color;
        double width = 1;
        bool dashed = false;
    };
    struct Label {
        QPointF centre;
        QString text;
        QColor color;
    };
    std::span<const Label> labels() const { return labels_; }
    std::span<const QPainterPath> walkable() const { return walkable_; }

private:
    struct Icon {
        editing::Marker marker;
        QColor color;
        bool troubled = false;
    };

    /// Adds the parts of the line through these points that a view sees.
    static void trace(Stroke& stroke, const editing::Vista& view, std::span<const dvec3> points, bool closed = false);
    void add_grid(const CollisionWorld& world, double focus);
    void add_portal(Document& document, const editing::Vista& view, ObjectId portal);
    void add_icons(Document& document);
    void add_selected(const Scene& scene, ObjectId object);
    void add_brush(const Scene& scene, ObjectId object);
    void add_sizes(const Scene& scene, ObjectId object, const editing::Vista& view, bool is_shaping);
    void add_building(Document& document, Craft craft, std::span<const ObjectId> seen_through);
    /// Those of the selection, or with `all` of everything.
    void add_joints(Document& document, bool all);
    void add_wires(Document& document);
    void add_walkable(Document& document);
    void add_paths(Document& document);
    void paint_handles(QPainter& painter, std::optional<editing::Handle> lit) const;

    std::vector<editing::Vista> views_{1};
    std::vector<editing::Marker> markers_;
    std::optional<editing::Gizmo> gizmo_;
    Route gizmo_route_;
    std::vector<editing::HandleShape> handles_;
    std::vector<PlacedGrip> grips_;
    std::vector<Stroke> strokes_;
    std::vector<QPainterPath> walkable_;
    std::vector<Icon> icons_;
    std::vector<Label> labels_;
    Navigation navigation_;
};

inline QPointF point_of(const dvec2& pixel) {
    return {pixel.x, pixel.y};
}

inline dvec2 pixel_of(const QPointF& point) {
    return {point.x(), point.y()};
}

void paint_marquee(QPainter& painter, const QPointF& corner, const QPointF& other);

/// Text on a dark plate, which stays readable on any picture.
void paint_plate(QPainter& painter, const QRectF& within, Qt::Alignment alignment, const QString& text,
                 const QColor& color);

} // namespace fold::editor
