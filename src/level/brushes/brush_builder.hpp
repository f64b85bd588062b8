#pragma once

#include "level/brushes/box_grid.hpp"
#include "level/brushes/derived_models.hpp"

#include <set>

namespace fold {

/// Keeps the derived models of a scene's brushes and tiled boxes up to date. A change rebuilds only what it touches.
class BrushBuilder {
public:
    /// Takes every change to the scene, its own too.
    void update(Scene& scene, const Changes& changes);

private:
    /// What decides which of two brushes may hide the other's faces.
    struct Nature {
        bool apart = false; ///< It moves, or collides in a way of its own, so it neither hides nor is hidden.
        bool solid = true;
        bool opaque = true; ///< Every face is drawn, and none can be seen through.
        std::string id;     ///< It settles ties, the same way after every load.

        bool operator==(const Nature&) const = default;
    };
    /// A brush that touches many others is built in boxes, so that a change to one of those rebuilds one box.
    struct Section {
        Bounds bounds;
        int splits = 0;
        bool stale = true;
        std::vector<csg::BrushMesh> meshes;
    };
    struct Built {
        ObjectId object;
        ObjectId parent; ///< Of the siblings that it is among.
        csg::PlacedBrush placed;
        Nature nature;
        std::vector<Section> sections; ///< None for a cutter.
        bool was_cut = false;
        std::shared_ptr<const Model> model;
    };
    struct TiledBox {
        Brush brush;
        Transform transform;
        std::shared_ptr<const Model> model;
    };

    static Nature nature_of(const Scene& scene, ObjectId object, const Brush& brush);
    static bool hides(const Built& cover, const Built& hidden);
    static bool comes_first(const Built& one, const Built& other);

    void refresh(Scene& scene, std::uint32_t row);
    void refresh_box(Scene& scene, std::uint32_t row);
    void repaint(Scene& scene, const std::vector<std::string>& materials);
    void enter(Built built);
    void leave(std::uint32_t row);
    void disturb_round(const Built& changed);
    std::vector<const Built*> neighbours(const Built& built, const Bounds& within) const;
    bool split(Built& built, std::size_t index, const std::vector<const Built*>& near) const;
    void rebuild(const Scene& scene, Built& built) const;

    std::unordered_map<std::uint32_t, Built> built_; ///< By row.
    std::unordered_map<ObjectId, BoxGrid> grids_;    ///< By parent.
    /// The rows of cutters that go by their parents' transforms, each after its parent's. Some may be out of date.
    std::set<std::pair<std::uint32_t, std::uint32_t>> attached_;
    std::unordered_map<std::uint32_t, TiledBox> boxes_;
    std::set<std::uint32_t> waiting_;
};

} // namespace fold
