#pragma once

#include "render/world/instances.hpp"

#include <foldspace/scene/scene.hpp>

#include <functional>

namespace fold::render {

/// Draws what is half-way through an opening on both sides. Each instance under such an object is cut at the entry, and
/// has a stand-in that the transition carries to the exit, where it is cut the other way.
class StandIns {
public:
    /// The first instance of a row, and how many it has.
    using InstancesOf = std::function<uvec2(uint row)>;

    explicit StandIns(Instances& instances) : instances_(instances) {}

    /// Notes which objects straddle, and lets go of the instances that the changes may remove.
    void before_changes(const Scene& scene, std::span<const RowChange> changes);
    void update(const Scene& scene, const Topology& topology, const InstancesOf& instances_of, uint stamp);
    void flush(const Recording& recording, shader::SceneTables& tables, std::uint64_t& sent);
    bool moved() const { return moved_; }

private:
    struct Carrier {
        FrameSlot rigid_frame = 0;
        uint placement = 0;
        std::optional<dmat4> exit_from_frame;
    };
    struct Straddler {
        ObjectId portal;
        SpaceId exit_space;
        uint cuts = none;       ///< The entry's, then the exit's. None until it has stand-ins.
        std::vector<uint> rows; ///< Of it and of all under it.
        std::vector<uint> originals;
        std::vector<uint> copies;
        std::vector<Carrier> carriers; ///< One for each rigid frame that its instances are in.
        std::uint64_t pose_version = 0;
    };

    void build(const Scene& scene, ObjectId object, Straddler& straddler, const InstancesOf& instances_of);
    /// Of those that straddle, the ones that have lost, gained or changed a part.
    std::set<ObjectId> reshaped(const Scene& scene, std::span<const RowChange> changes) const;
    void dismantle(Straddler& straddler);
    void follow(const Scene& scene, ObjectId object, Straddler& straddler, const Opening& entry, const Opening& exit,
                uint stamp);

    Instances& instances_;
    std::map<ObjectId, Straddler> straddlers_;
    Table<shader::Cut> cuts_;
    Table<shader::Placement> placements_;
    bool moved_ = false;
};

} // namespace fold::render
