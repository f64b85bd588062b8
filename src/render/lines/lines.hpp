#pragma once

#include "render/lines/ropes.hpp"
#include "render/lines/strokes.hpp"
#include "render/lines/trails.hpp"
#include "render/lines/wires.hpp"
#include "render/splats/splats.hpp"

namespace fold::render {

/// The scene's lasers, ropes, trails and lines, and those of its models. The CPU lays each one's course through the
/// openings, and the GPU draws each stretch in every view of its space.
class Lines {
public:
    void update(const Recording& recording, const Scene& scene, const Changes& changes, Materials& materials,
                const Tick& tick);
    void add_segments(const Recording& recording, const Binning& binning) const;

    std::size_t knot_count() const { return knot_count_; }
    bool any_lit() const { return any_lit_; }

private:
    /// What is kept of one component from update to update.
    struct Laid {
        Course course;
        SplatImage image;
        Wake wake;                    ///< A trail's.
        std::optional<RopeSpan> span; ///< A rope's.

        /// Returns `look_moving` if it is another than the last.
        uint lay(Course fresh);
    };
    using LaidByObject = std::map<ObjectId, Laid>;

    /// Visits each `T` in the world with what is kept of it, and forgets the others.
    template <class T, class Visit>
    static void for_each_laid(const Scene& scene, LaidByObject& kept, Visit visit);
    void add_lasers(const Scene& scene);
    void add_ropes(const Scene& scene, bool edited);
    void add_ribbons(const Recording& recording, const Scene& scene, Materials& materials, const Tick& tick);
    void upload(const Recording& recording, const Scene& scene);

    std::optional<CollisionWorld> collision_; ///< Only while there is a laser or a rope.
    std::shared_ptr<const Topology> topology_;
    LaidByObject lasers_;
    LaidByObject ropes_;
    LaidByObject trails_;
    LaidByObject polylines_;
    ModelWires wires_;

    Strokes strokes_;
    std::size_t knot_count_ = 0;
    uint batch_count_ = 0;
    bool any_lit_ = false;
    bool any_moving_ = false;
    Store knot_store_;
    Store record_store_;
    Store batch_store_;
};

} // namespace fold::render
