#pragma once

#include <foldspace/editing/picking.hpp>
#include <foldspace/level/level.hpp>

/// What an editor keeps for itself. None of it is saved, or is an undo step.
namespace fold::editing {

/// A locked object and its descendants are passed over by picking, marquees and gizmos.
void set_locked(Scene& scene, ObjectId object, bool locked);
/// By itself or through an ancestor.
bool is_locked(const Scene& scene, ObjectId object);
void unlock_all(Scene& scene);

/// A concealed object is out of the world while it is edited, but its level saves it as visible.
void set_concealed(Scene& scene, ObjectId object, bool concealed);
bool is_concealed(const Scene& scene, ObjectId object);
void reveal_all(Scene& scene);

/// While it lives, what was concealed is back: to play, to check, or to undo.
class Revealed {
public:
    explicit Revealed(Scene& scene);
    Revealed(const Revealed&) = delete;
    Revealed& operator=(const Revealed&) = delete;
    ~Revealed();

private:
    Scene* scene_;
    std::vector<ObjectId> objects_;
};

/// What lies wholly between two corners of a picture, in any of its views. An instance counts as one thing.
std::vector<ObjectId> objects_within(const Scene& scene, const Topology& topology, std::span<const Vista> views,
                                     const dvec2& corner, const dvec2& other);

/// A level to start building in: a ground with a grid, a sky, a sun, a camera, and the material "blocks".
Level new_level(LevelOptions options = {});

/// An instance's own file, opened with the outer level round it as a locked instance that is never saved. The two are
/// placed and linked as they are in the outer level, so the instance's doors lead where they do there.
struct InPlace {
    Level level;
    dmat4 inner_from_outer{1}; ///< For points of `outer_space`, which is the root space here.
    SpaceId outer_space;
};

/// `owner` has a `LevelInstance`. Fails as `Level::open` does, or with "instance-member" for an inner instance's owner.
Result<InPlace> open_in_place(const Level& outer, ObjectId owner, LevelOptions options = {});

} // namespace fold::editing
