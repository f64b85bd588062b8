#pragma once

#include "scene/journal.hpp"
#include "scene/originals.hpp"
#include "scene/values.hpp"

#include <foldspace/scene/scene.hpp>

#include <map>
#include <set>
#include <unordered_map>
#include <utility>

namespace fold {

inline constexpr std::uint32_t no_index = UINT32_MAX;

struct ChangeFeed::State {
    const Scene::State* scene = nullptr; ///< Null once the scene is gone.
    bool never_read = true;
    std::vector<std::uint8_t> kinds; ///< By row.
    std::vector<std::uint32_t> rows;
    std::set<std::string> materials;
    bool environments = false;
};

/// The components of one type, packed, with the objects that have them.
struct Column {
    const detail::ComponentType* type = nullptr;
    std::unique_ptr<detail::Values> values;
    std::vector<ObjectId> objects;
    std::vector<std::uint32_t> index_of_row;
    std::uint64_t version = 0;
    bool defines_frame = false;

    std::uint32_t index(std::uint32_t row) const { return row < index_of_row.size() ? index_of_row[row] : no_index; }
    bool has(std::uint32_t row) const { return index(row) != no_index; }
    const void* find(std::uint32_t row) const { return has(row) ? values->at(index_of_row[row]) : nullptr; }
};

/// What a walk through the hierarchy needs of a row.
struct Node {
    std::uint32_t generation = 0;
    ObjectId parent;
    ObjectId instance;
    FrameSlot frame = 0;
    FrameSlot own_frame = no_index;
    std::uint16_t depth = 0;
    bool alive = false;
    bool visible = true;
    bool in_world = true;
    bool has_runtime_pose = false;
    std::uint64_t moved_at = 0;
    /// The last pairing in which a paired portal's pose depended on this row.
    mutable std::uint64_t carries_portal_in = 0;
};

struct Frame {
    ObjectId owner;
    SpaceId space; ///< Its own slot for a space.
    bool is_space = false;
};

/// The last topology, and what it was made from.
struct OpeningCache {
    std::shared_ptr<const Topology> topology = std::make_shared<Topology>();
    std::vector<Opening> openings;
    std::vector<std::uint64_t> pose_versions;
    std::uint64_t portal_version = 0;
    std::uint64_t pairing = 1;
    bool moved = false;
};

struct TextHash {
    using is_transparent = void;
    std::size_t operator()(std::string_view text) const { return std::hash<std::string_view>{}(text); }
};

/// A scene's storage. Its member functions are the only ones that change it: they trust their arguments, tell the
/// feeds, and record their own inverses in the journal.
struct Scene::State {
    State();
    State(const State&) = delete;
    State& operator=(const State&) = delete;
    ~State();

    // By row
    std::vector<Node> nodes;
    std::vector<Transform> transforms;
    std::vector<const std::string*> ids; ///< Keys of `row_of_id`.
    std::vector<std::string> names;
    std::vector<std::vector<ObjectId>> children; ///< An instance's members come after its owner's own children.

    std::vector<ObjectId> roots;
    std::vector<std::uint32_t> free_rows;
    std::unordered_map<std::string, std::uint32_t, TextHash, std::equal_to<>> row_of_id;
    std::unordered_map<std::uint32_t, RuntimePose> runtime_poses;

    std::vector<std::unique_ptr<Column>> columns;
    Column* spaces = nullptr;
    Column* portals = nullptr;
    Column* motions = nullptr;
    Column* bones = nullptr;

    std::vector<Frame> frames;
    std::vector<FrameSlot> free_frames;
    Space root_environment;
    bool bounces = false;
    std::unordered_map<std::uint32_t, Space> shown_environments; ///< Of the level that a row's instance shows.
    std::map<std::string, std::shared_ptr<const Material>, std::less<>> materials;

    double time = 0;
    std::uint64_t clock = 0; ///< Rises with every change.
    std::uint64_t identity = 0;
    std::uint64_t made_up_ids = 0;
    mutable OpeningCache opening_cache;
    mutable std::vector<std::shared_ptr<ChangeFeed::State>> feeds;
    Journal journal;
    std::vector<std::shared_ptr<Originals>> originals;

    // Reading
    bool contains(ObjectId object) const {
        return object.row < nodes.size() && nodes[object.row].alive &&
               nodes[object.row].generation == object.generation;
    }
    /// Throws for a stale id.
    const Node& node(ObjectId object) const;
    const std::vector<ObjectId>& children_of(ObjectId parent) const { return parent ? children[parent.row] : roots; }
    /// The object and its descendants, each before its children.
    std::vector<ObjectId> subtree(ObjectId object) const;
    std::size_t sibling_index(ObjectId object) const;
    /// The effective parent, unless coordinates restart there.
    ObjectId carrier(ObjectId object) const;
    /// Starts to fetch what `parent_from_object` will read.
    void prefetch_transform(std::uint32_t row) const;
    Column* find_column(const detail::ComponentType& type) const;
    Column& column(const detail::ComponentType& type);
    std::string unused_id();

    // Objects
    void reserve(std::size_t rows);
    /// `instance` is the owner that it is a member of, if any.
    Result<ObjectId> create(const ObjectDef& def, ObjectId instance);
    void destroy(ObjectId object);
    void set_id(ObjectId object, std::string id);
    void set_name(ObjectId object, std::string name);
    Result<> set_parent(ObjectId object, ObjectId parent, std::size_t index);
    /// Gives every row of a fresh, flat scene its parent at once, with siblings in the order of their rows.
    void arrange(std::span<const ObjectId> parent_of_row);
    void set_visible(ObjectId object, bool visible);
    void set_transform(ObjectId object, const Transform& transform);
    void set_component(ObjectId object, Column& column, const void* value);
    void clear_runtime_pose(ObjectId object);

    // The rest
    void set_material(const std::string& name, std::shared_ptr<const Material> material);
    void set_root_environment(const Space& settings);
    void set_bounces(bool on);
    /// Null says that the owner shows no level. It is never recorded.
    void set_shown_environment(ObjectId owner, const Space* settings);
    /// Takes or frees the object's slot in the frame table, as its components now require.
    void update_own_frame(ObjectId object);
    /// Works out again the depth, frame and visibility of a subtree, and lists it.
    void restructure(ObjectId object);

    void mark(std::uint32_t row, std::uint8_t kinds);
    void mark_moved(std::uint32_t row);
    /// For those of an object's children that are attached to its bones.
    void mark_attached_moved(std::uint32_t row);
    /// Marks every object that its `Motion` moves.
    void mark_motions_moved();
    void mark_environments();

    /// Whether a change to the object, or with none to the scene itself, is to be recorded.
    bool records(ObjectId object = {}) const { return journal.recording() && !(object && nodes[object.row].instance); }

    /// These fill `originals`. An edit is noted before it is made.
    void note_edit(ObjectId object);
    void note_made(ObjectId object);
    void note_gone(ObjectId object);
    void note_material(const std::string& name, const std::shared_ptr<const Material>& old);
    void note_environment();

private:
    void occupy(ObjectId object, const ObjectDef& def, ObjectId instance, std::size_t index);
    void vacate(ObjectId object);
    void attach(ObjectId object, ObjectId parent, std::size_t index);
    std::size_t detach(ObjectId object);
    void derive(ObjectId object);
};

tl::unexpected<Error> stale_space();

Transform after_motion(Transform transform, const Motion& motion, double seconds);

} // namespace fold
