#pragma once

#include "render/common/lists.hpp"
#include "render/common/tables.hpp"

#include <foldspace/scene/scene.hpp>

namespace fold::render {

/// The scene's rows and rigid frames on the GPU. A row's transform is sent when it changes, and the GPU works out the
/// placements of everything under it.
class Hierarchy {
public:
    void update(const Recording& recording, const Scene& scene, std::span<const RowChange> changes, uint stamp);
    void set_instances(uint row, uint first, uint count);
    /// Resolves a row again, so that its instances are refitted.
    void touch(uint row);

    /// Sends what changed.
    void flush(const Recording& recording, shader::SceneTables& tables, std::uint64_t& sent);
    void resolve(const Recording& recording, const Lists& lists);

    ObjectId object_at(uint row) const { return row < rows_.size() ? rows_[row].object : ObjectId{}; }
    /// Those given to `set_instances` or `touch` since the update.
    std::span<const uint> redrawn_rows() const { return redrawn_; }
    bool rigid_frames_moved() const { return rigid_frames_moved_; }
    std::uint64_t rows_uploaded() const { return rows_uploaded_; }

private:
    struct Row {
        ObjectId object;
        shader::Links links{.parent = none};
        uint child_capacity = 0;
        uint place = 0; ///< Among its parent's children.
        uint dirty_stamp = 0;
        uint crossings = 0;
        std::uint16_t height = 0; ///< No fewer than the generations below it.
    };
    /// A row to resolve, with what choosing the roots needs of it, so that they do not visit the row again.
    struct Dirty {
        uint row = 0;
        uint parent = none;
        std::uint16_t height = 0;
        bool crossed = false;
    };
    struct KeptFrame {
        ObjectId owner;
        SpaceId space;
        std::uint64_t version = 0;
        bool known = false;
        dmat4 space_from_frame{1};
    };

    void set_child(uint place, uint row);
    void set_parent(uint row, uint parent);
    void raise_heights(uint row);
    void stage_transforms(const Recording& recording, const Scene& scene);
    void update_rigid_frames(const Scene& scene);
    void choose_roots();

    std::vector<Row> rows_;
    std::vector<uint> children_;
    std::vector<KeptFrame> rigid_frames_;
    uint stamp_ = 0;
    bool rigid_frames_moved_ = false;
    std::uint64_t rows_uploaded_ = 0;

    std::vector<uint> redrawn_;
    std::vector<Dirty> dirty_;
    gpu::Staged staged_rows_;
    gpu::Staged staged_locals_;
    std::unordered_map<uint, uint> transition_of_row_;
    std::vector<shader::Precise> transitions_;
    std::vector<uvec2> roots_;
    uint generations_ = 0;
    uint parents_ = 0;

    Store locals_;
    Table<shader::Links> links_;
    Table<uint> child_table_;
    Table<shader::Placement> frame_table_;
    Store placements_;
    Store families_;
    Store generation_store_;
};

} // namespace fold::render
