#pragma once

#include <foldspace/core/result.hpp>
#include <foldspace/scene/changes.hpp>
#include <foldspace/scene/column.hpp>
#include <foldspace/scene/components.hpp>

#include <string_view>

namespace fold {

/// The most objects in one scene, members of level instances included.
inline constexpr std::size_t max_objects = 4'000'000;
/// The most ancestors that an object may have.
inline constexpr std::size_t max_ancestors = 4096;

struct ObjectDef {
    std::string id; ///< Unique in the scene. Empty makes one up.
    std::string name;
    ObjectId parent;
    Transform transform;
    bool visible = true;
};

/// An index into the frame table. Slot 0 is the root space.
using FrameSlot = std::uint32_t;

/// Where a running world has put an object. It is laid over the scene: saving and undo never see it.
/// The object acts as a child of the space, and its descendants follow it.
struct RuntimePose {
    Pose pose;
    /// The portal whose opening it reaches into from the front. The subtree is cut at that plane, and what lies
    /// beyond is drawn at the exit.
    ObjectId straddles;
    std::uint32_t crossings = 0; ///< How many openings it has crossed.
    /// From the space it was in before `crossings` last rose, so that motion stays unbroken.
    dmat4 last_transition{1};

    bool operator==(const RuntimePose&) const = default;
};

/// Objects in columns: their hierarchy, components, frames and materials.
///
/// A call that changes an object returns the error "stale-id" for an id that names none. A call that only reads takes a
/// live id unless it says otherwise, and throws std::out_of_range for any other. One thread at a time may use a scene.
class Scene {
public:
    Scene();
    Scene(Scene&&) noexcept;
    Scene& operator=(Scene&&) noexcept;
    ~Scene();

    // Objects

    /// Fails with "duplicate-id", "too-deep", "too-many-objects" or "bad-value".
    Result<ObjectId> create(const ObjectDef& def);
    /// Deletes the object and its descendants.
    Result<> destroy(ObjectId object);
    bool contains(ObjectId object) const;
    /// The object with that id, or none.
    ObjectId find(std::string_view id) const;
    std::size_t size() const;
    /// Every object's row is below this.
    std::uint32_t row_count() const;
    /// The object in a row, or none.
    ObjectId at_row(std::uint32_t row) const;

    const std::string& id(ObjectId object) const;
    const std::string& name(ObjectId object) const;
    Result<> set_id(ObjectId object, std::string id);
    Result<> set_name(ObjectId object, std::string name);

    // Hierarchy

    ObjectId parent(ObjectId object) const;
    /// In order. With no object, the roots. Any change to the hierarchy ends the span's life.
    std::span<const ObjectId> children(ObjectId object = {}) const;
    /// Keeps the relative transform. `index` is its place among its siblings, and the default is last.
    Result<> set_parent(ObjectId object, ObjectId parent, std::size_t index = SIZE_MAX);
    bool visible(ObjectId object) const;
    Result<> set_visible(ObjectId object, bool visible);
    /// Whether it and all its ancestors are visible.
    bool in_world(ObjectId object) const;
    /// The owner of the level instance that the object is a member of, or none. Members, and whatever is created under
    /// one, are never saved or recorded for undo. No object can be reparented into or out of an instance.
    ObjectId instance_of(ObjectId object) const;

    // Transforms

    /// As authored, relative to the parent.
    const Transform& transform(ObjectId object) const;
    /// Normalises the rotation. Numbers that are not finite, and a zero scale, give the error "bad-value".
    /// An object with a run-time pose moves there, unless only its rotation or its scale differs.
    Result<> set_transform(ObjectId object, const Transform& transform);
    /// Seconds. It drives `Motion`, animations and material graphs. A time that is not finite throws
    /// std::invalid_argument.
    double time() const;
    void set_time(double seconds);
    /// The transform in effect: with motion, or the run-time pose.
    dmat4 parent_from_object(ObjectId object) const;
    /// What `parent_from_object` is relative to: the parent, or under a run-time pose the space's owner.
    ObjectId effective_parent(ObjectId object) const;
    /// Where it is in its space. It costs as much as the object is deep.
    Pose pose(ObjectId object) const;
    /// A number that changes whenever `pose` may have, through any ancestor.
    std::uint64_t pose_version(ObjectId object) const;

    /// Null where there is none.
    const RuntimePose* runtime_pose(ObjectId object) const;
    Result<> set_runtime_pose(ObjectId object, const RuntimePose& pose);
    void clear_runtime_pose(ObjectId object);
    void clear_runtime_poses();

    // Components: any copyable type

    /// Null if the object lacks it or the id is stale. Setting or removing a `T` ends the pointer's life.
    template <class T>
    const T* get(ObjectId object) const {
        return static_cast<const T*>(get_erased(object, detail::component_type<T>()));
    }
    template <class T>
    Result<> set(ObjectId object, const T& component) {
        return set_erased(object, detail::component_type<T>(), &component);
    }
    template <class T>
    Result<> remove(ObjectId object) {
        return set_erased(object, detail::component_type<T>(), nullptr);
    }
    /// The objects that have a `T`, hidden ones too. Adding or removing a `T` ends the span's life.
    template <class T>
    std::span<const ObjectId> with() const {
        return with_erased(detail::component_type<T>());
    }
    /// A number that changes whenever a `T` is set or removed, or an object that has one is restructured.
    template <class T>
    std::uint64_t version() const {
        return version_erased(detail::component_type<T>());
    }

    // Frames and spaces: one table

    /// From now on an object with a `T` is a rigid frame. `RigidFrame` and `LevelInstance` are registered already.
    template <class T>
    void register_frame_component() {
        register_frame_erased(detail::component_type<T>());
    }
    /// The frame that the object itself is placed in: that of the nearest effective ancestor that defines one.
    FrameSlot frame(ObjectId object) const;
    /// The frame that the object defines for its descendants, which is a space if it has a `Space`.
    std::optional<FrameSlot> own_frame(ObjectId object) const;
    /// Every slot is below this.
    FrameSlot frame_count() const;
    /// None for the root space and for a free slot.
    ObjectId frame_owner(FrameSlot slot) const;
    /// The frame's matrix and space: its owner's pose, or for a space the identity.
    Pose frame_pose(FrameSlot slot) const;

    /// The space that the object itself is in.
    SpaceId space(ObjectId object) const;
    /// False once the space's owner is deleted, until another space takes its slot.
    bool has_space(SpaceId space) const;
    /// The root first.
    std::vector<SpaceId> spaces() const;
    /// Its owner's id, or "" for the root.
    const std::string& space_name(SpaceId space) const;
    std::optional<SpaceId> find_space(std::string_view name) const;
    /// What the space sets, then what the level shown in it sets, then the defaults.
    Environment environment(SpaceId space) const;
    const Space& root_environment() const;
    Result<> set_root_environment(const Space& settings);
    /// Whether light bounces, in every space: a level's `bounce`.
    bool bounces() const;
    void set_bounces(bool on);

    /// The openings as they stand now. The pointer stays the same until one of them changes.
    std::shared_ptr<const Topology> topology() const;

    // Materials

    /// Null where there is none.
    std::shared_ptr<const Material> material(std::string_view name) const;
    std::vector<std::string> material_names() const;
    Result<> set_material(const std::string& name, const Material& material);
    void remove_material(const std::string& name);

    // Changes

    /// A feed of the caller's own. The scene keeps its list for as long as the feed lives.
    ChangeFeed subscribe() const;
    /// Differs between any two scenes of one process, and moves with the scene.
    std::uint64_t identity() const;

    /// The library's own access to the columns.
    struct State;
    State& state() { return *state_; }
    const State& state() const { return *state_; }

private:
    const void* get_erased(ObjectId object, const detail::ComponentType& type) const;
    Result<> set_erased(ObjectId object, const detail::ComponentType& type, const void* value);
    std::span<const ObjectId> with_erased(const detail::ComponentType& type) const;
    std::uint64_t version_erased(const detail::ComponentType& type) const;
    void register_frame_erased(const detail::ComponentType& type);

    std::unique_ptr<State> state_;
};

} // namespace fold
