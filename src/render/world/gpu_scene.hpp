#pragma once

#include "render/world/hierarchy.hpp"
#include "render/world/models.hpp"
#include "render/world/piece.hpp"
#include "render/world/stand_ins.hpp"

#include <set>

namespace fold::render {

/// One scene's geometry on the GPU. Its work follows change: a still scene costs nothing to keep.
class GpuScene {
public:
    /// From the next update on, the instances under each of these have it as their owner.
    void set_owners(std::set<ObjectId> owners) { owners_ = std::move(owners); }
    /// How the next update loads.
    Loading& loading() { return loading_; }
    /// Takes in what changed. `send` must follow in the same frame.
    void update(const Recording& recording, const Scene& scene, const Changes& changes);
    /// Uploads the changes and resolves them. The lists must have begun.
    void send(const Recording& recording, const Lists& lists);

    /// As of the last `send`.
    const shader::SceneTables& tables() const { return tables_; }
    const Materials& materials() const { return materials_; }
    Materials& materials() { return materials_; }
    const Hierarchy& hierarchy() const { return hierarchy_; }
    /// The rows whose instances the last update replaced or posed.
    std::span<const uint> redrawn_rows() const { return hierarchy_.redrawn_rows(); }
    /// Replaces the list with what a row draws.
    void find_pieces(uint row, std::vector<Piece>& pieces) const;
    uint largest_space() const { return instances_.largest_space(); }
    /// Materials and objects whose assets are still on their way.
    std::size_t pending() const { return materials_.pending() + arriving_.size(); }
    /// It goes up when one of those arrives.
    std::uint64_t late_arrivals() const { return materials_.late_arrivals() + late_models_; }
    std::uint64_t bytes_sent() const { return bytes_sent_; }

private:
    /// What a row draws.
    struct Drawn {
        std::shared_ptr<const Materials::Slot> material; ///< Null without a primitive.
        std::shared_ptr<Models::Posed> model;
        uint first_instance = 0;
        uint instance_count = 0;
        FrameSlot rigid_frame = 0;
        SpaceId space;
    };

    void update_rows(const Recording& recording, const Scene& scene, std::span<const RowChange> changes);
    void update_row(const Recording& recording, const Scene& scene, uint row);
    void add_instances(const Scene& scene, ObjectId object, Drawn& drawn);
    void mark_owned(const Scene& scene);
    void animate(const Recording& recording, const Scene& scene, bool time_passed);

    Loading loading_;
    Materials materials_{loading_};
    Models models_{materials_, loading_};
    Hierarchy hierarchy_;
    Instances instances_;
    StandIns stand_ins_{instances_};
    std::vector<Drawn> drawn_;
    std::map<uint, Models::Meshes> arriving_; ///< By row: the meshes of a model that is left out until they are sent.
    std::uint64_t late_models_ = 0;
    std::set<ObjectId> owners_;
    std::map<uint, uint> owner_of_row_;
    std::map<uint, Models::Posing> animated_; ///< By row.
    std::set<uint> to_pose_;
    std::vector<Models::Posing> posings_; ///< Those that the last update posed anew.
    shader::SceneTables tables_{};
    uint stamp_ = 0;
    uint sent_stamp_ = 0;
    uint space_count_ = 1;
    double time_ = 0;
    bool rows_moved_ = false;
    std::uint64_t bytes_sent_ = 0;
};

} // namespace fold::render
