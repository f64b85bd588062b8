#pragma once

#include "render/rays/glows.hpp"
#include "render/rays/mesh_trees.hpp"
#include "render/world/gpu_scene.hpp"

namespace fold::render {

/// What the scene draws, as leaves of the trees. Something that is half-way through an opening is a leaf on each side,
/// cut at the plane.
class RayInstances {
public:
    RayInstances(Forest& forest, RayGroups& groups, MeshTrees& meshes, Glows& glows)
        : forest_(forest), groups_(groups), meshes_(meshes), glows_(glows) {}

    /// `geometry` must have taken in the same changes. The first update takes every row.
    void update(const Scene& scene, const Changes& changes, const GpuScene& geometry, Loading& loading);
    /// The rows whose meshes' trees are still on their way.
    std::size_t pending() const { return waiting_.size(); }
    /// Whether the last update placed any.
    bool any_placed() const { return any_placed_; }
    std::uint64_t flush(const Recording& recording, std::uint64_t& sent) { return table_.flush(recording, sent); }

private:
    struct Entry {
        std::shared_ptr<MeshTrees::Tree> tree;
        uint index = none; ///< None while it is in no tree.
        uint group = none;
        uint material = 0;
        float power = 0;
    };
    struct Row {
        std::vector<Entry> entries; ///< For each piece, and then for each piece's other half.
        uint listed = 0;            ///< The last update that listed it.
    };
    /// Where a row's pieces go.
    struct Site {
        SpaceId space;
        FrameSlot frame = 0;
        dmat4 frame_from_object{1};
        std::optional<dvec4> cut; ///< In the object's coordinates.
    };

    void list(uint row);
    void list_under(const Scene& scene, ObjectId object, bool into_frames);
    void list_straddlers(const Scene& scene, const Changes& changes);
    void list_changed_glows(const Materials& materials);
    /// Returns whether the row's trees are all ready.
    bool load(uint row, Loading& loading);
    void take_pieces(uint row, std::span<const Piece> pieces);
    void place_row(const Scene& scene, uint row, std::span<const Piece> pieces, const Materials& materials);
    void place(Entry& entry, const Piece& piece, const Site& site, float glow);
    void remove(Entry& entry);

    Forest& forest_;
    RayGroups& groups_;
    MeshTrees& meshes_;
    Glows& glows_;
    std::vector<Row> rows_;
    std::vector<uint> listed_;
    std::set<uint> waiting_;
    std::set<ObjectId> straddlers_;
    std::unordered_map<uint, float> glow_of_material_; ///< As it was when the material's users were placed.
    std::uint64_t materials_version_ = 0;
    uint update_ = 0;
    bool any_placed_ = false;
    Table<shader::RayInstance> table_;
};

} // namespace fold::render
