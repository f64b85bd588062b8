// The making and deleting of objects, their names and their hierarchy.
#include "scene/posing.hpp"
#include "scene/state.hpp"
#include "scene/values.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <stdexcept>

namespace fold {
namespace {

tl::unexpected<Error> duplicate_id(const std::string& id) {
    return fail("duplicate-id", fmt::format("Another object has the id \"{}\". Choose a different one.", id));
}

tl::unexpected<Error> too_deep() {
    return fail("too-deep",
                fmt::format("An object may have at most {} ancestors. Flatten the hierarchy.", max_ancestors));
}

} // namespace

tl::unexpected<Error> stale_id() {
    return fail("stale-id", "The object no longer exists, or belongs to another scene.");
}

tl::unexpected<Error> stale_space() {
    return fail("stale-id", "The space no longer exists.");
}

Scene::State::State() : frames{{.is_space = true}} {
    static std::atomic<std::uint64_t> scenes_made;
    identity = ++scenes_made;
    spaces = &column(detail::component_type<Space>());
    portals = &column(detail::component_type<Portal>());
    motions = &column(detail::component_type<Motion>());
    bones = &column(detail::component_type<Bone>());
    spaces->defines_frame = true;
    column(detail::component_type<RigidFrame>()).defines_frame = true;
    column(detail::component_type<LevelInstance>()).defines_frame = true;
}

Scene::State::~State() {
    for (const auto& feed : feeds) feed->scene = nullptr;
}

const Node& Scene::State::node(ObjectId object) const {
    if (!contains(object)) throw std::out_of_range(stale_id().value().message);
    return nodes[object.row];
}

std::vector<ObjectId> Scene::State::subtree(ObjectId object) const {
    std::vector<ObjectId> found;
    std::vector<ObjectId> pending{object};
    while (!pending.empty()) {
        found.push_back(pending.back());
        pending.pop_back();
        const std::vector<ObjectId>& below = children[found.back().row];
        pending.insert(pending.end(), below.rbegin(), below.rend());
    }
    return found;
}

std::size_t Scene::State::sibling_index(ObjectId object) const {
    const std::vector<ObjectId>& siblings = children_of(nodes[object.row].parent);
    // From both ends, so that emptying a long list in either order does not search it.
    for (std::size_t low = 0, high = siblings.size() - 1;; ++low, --high) {
        if (siblings[high] == object) return high;
        if (siblings[low] == object) return low;
    }
}

std::string Scene::State::unused_id() {
    std::string id;
    do id = fmt::format("object-{}", ++made_up_ids);
    while (row_of_id.contains(id));
    return id;
}

void Scene::State::attach(ObjectId object, ObjectId parent, std::size_t index) {
    std::vector<ObjectId>& siblings = parent ? children[parent.row] : roots;
    const auto is_own = [&](ObjectId child) { return !parent || nodes[child.row].instance != parent; };
    auto end = siblings.end();
    if (!is_own(object))
        index = siblings.size();
    else if (!siblings.empty() && !is_own(siblings.back()))
        end = std::partition_point(siblings.begin(), end, is_own);
    index = std::min(index, static_cast<std::size_t>(end - siblings.begin()));
    siblings.insert(siblings.begin() + static_cast<std::ptrdiff_t>(index), object);
    nodes[object.row].parent = parent;
}

std::size_t Scene::State::detach(ObjectId object) {
    const std::size_t index = sibling_index(object);
    const ObjectId parent = nodes[object.row].parent;
    std::vector<ObjectId>& siblings = parent ? children[parent.row] : roots;
    siblings.erase(siblings.begin() + static_cast<std::ptrdiff_t>(index));
    return index;
}

void Scene::State::occupy(ObjectId object, const ObjectDef& def, ObjectId instance, std::size_t index) {
    nodes[object.row] = {.generation = object.generation, .instance = instance, .alive = true, .visible = def.visible};
    transforms[object.row] = def.transform;
    names[object.row] = def.name;
    auto entry = def.id.empty() ? std::pair(row_of_id.end(), false) : row_of_id.emplace(def.id, object.row);
    if (!entry.second) entry = row_of_id.emplace(unused_id(), object.row);
    ids[object.row] = &entry.first->first;
    attach(object, def.parent, index);
    derive(object);
    note_made(object);
    mark(object.row, RowChange::moved | RowChange::restructured | RowChange::components | RowChange::renamed);
    if (records(object))
        journal.record([object](State& state) {
            if (state.contains(object)) state.destroy(object);
        });
}

void Scene::State::reserve(std::size_t rows) {
    nodes.reserve(rows);
    transforms.reserve(rows);
    ids.reserve(rows);
    names.reserve(rows);
    children.reserve(rows);
    row_of_id.reserve(rows);
}

Result<ObjectId> Scene::State::create(const ObjectDef& def, ObjectId instance) {
    if (def.parent && !contains(def.parent)) return stale_id();
    if (def.parent && nodes[def.parent.row].depth >= max_ancestors) return too_deep();
    if (row_of_id.contains(def.id)) return duplicate_id(def.id);
    if (row_of_id.size() >= max_objects)
        return fail("too-many-objects", fmt::format("A scene may have at most {} objects. Remove some.", max_objects));
    const auto transform = checked_transform(def.transform);
    if (!transform) return fail(transform.error());

    ObjectId object{static_cast<std::uint32_t>(nodes.size()), 1};
    if (free_rows.empty()) {
        nodes.emplace_back();
        transforms.emplace_back();
        ids.emplace_back();
        names.emplace_back();
        children.emplace_back();
    } else {
        object = {free_rows.back(), nodes[free_rows.back()].generation + 1};
        free_rows.pop_back();
    }
    occupy(object, def, instance, SIZE_MAX);
    transforms[object.row] = *transform;
    return object;
}

void Scene::State::vacate(ObjectId object) {
    const std::uint32_t row = object.row;
    note_edit(object);
    for (const auto& each : columns) set_component(object, *each, nullptr);
    note_gone(object);
    runtime_poses.erase(row);
    shown_environments.erase(row);
    const std::size_t index = detach(object);
    if (records(object)) {
        ObjectDef def{*ids[row], names[row], nodes[row].parent, transforms[row], nodes[row].visible};
        journal.record([object, index, def = std::move(def)](State& state) mutable {
            if (!state.contains(def.parent)) def.parent = {};
            state.occupy(object, def, {}, index);
        });
        journal.open.back().parked.push_back(object);
    } else {
        free_rows.push_back(row);
    }
    row_of_id.erase(row_of_id.find(*ids[row]));
    std::string().swap(names[row]);
    std::vector<ObjectId>().swap(children[row]);
    nodes[row] = {.generation = object.generation};
    ++clock;
    mark(row, RowChange::restructured | RowChange::components);
}

void Scene::State::destroy(ObjectId object) {
    const std::vector<ObjectId> doomed = subtree(object);
    std::for_each(doomed.rbegin(), doomed.rend(), [this](ObjectId each) { vacate(each); });
}

void Scene::State::set_id(ObjectId object, std::string id) {
    if (row_of_id.contains(id)) return;
    note_edit(object);
    auto entry = row_of_id.extract(*ids[object.row]);
    entry.key().swap(id);
    ids[object.row] = &row_of_id.insert(std::move(entry)).position->first;
    if (records(object))
        journal.record([object, old = std::move(id)](State& state) {
            if (state.contains(object)) state.set_id(object, old);
        });
    mark(object.row, RowChange::renamed);
}

void Scene::State::set_name(ObjectId object, std::string name) {
    if (names[object.row] == name) return;
    note_edit(object);
    names[object.row].swap(name);
    if (records(object))
        journal.record([object, old = std::move(name)](State& state) {
            if (state.contains(object)) state.set_name(object, old);
        });
    mark(object.row, RowChange::renamed);
}

Result<> Scene::State::set_parent(ObjectId object, ObjectId parent, std::size_t index) {
    if (!contains(object) || (parent && !contains(parent))) return stale_id();
    const Node& moved = nodes[object.row];
    const ObjectId parents_instance = parent ? nodes[parent.row].instance : ObjectId{};
    if (moved.instance != parents_instance && !(parent && moved.instance == parent))
        return fail("instance-member", fmt::format("\"{}\" cannot move into or out of a level instance. Edit the "
                                                   "instance's own file instead.",
                                                   *ids[object.row]));
    for (ObjectId above = parent; above; above = nodes[above.row].parent)
        if (above == object)
            return fail("parent-cycle", fmt::format("\"{}\" cannot be inside itself. Choose a parent that is not one "
                                                    "of its descendants.",
                                                    *ids[object.row]));
    const std::size_t depth = parent ? nodes[parent.row].depth + 1U : 0;
    if (depth > moved.depth)
        for (const ObjectId each : subtree(object))
            if (nodes[each.row].depth - moved.depth + depth > max_ancestors) return too_deep();

    note_edit(object);
    const ObjectId old_parent = moved.parent;
    const std::size_t old_index = detach(object);
    attach(object, parent, index);
    if (parent == old_parent && children_of(parent)[old_index] == object) return {};
    if (records(object)) journal.record([=](State& state) { (void)state.set_parent(object, old_parent, old_index); });
    restructure(object);
    return {};
}

void Scene::State::arrange(std::span<const ObjectId> parent_of_row) {
    for (const ObjectId object : std::exchange(roots, {})) attach(object, parent_of_row[object.row], SIZE_MAX);
    for (const ObjectId root : roots)
        if (!children[root.row].empty()) restructure(root);
}

void Scene::State::set_visible(ObjectId object, bool visible) {
    if (nodes[object.row].visible == visible) return;
    note_edit(object);
    nodes[object.row].visible = visible;
    if (records(object))
        journal.record([=](State& state) {
            if (state.contains(object)) state.set_visible(object, !visible);
        });
    restructure(object);
}

Scene::Scene() : state_(std::make_unique<State>()) {}
Scene::Scene(Scene&&) noexcept = default;
Scene& Scene::operator=(Scene&&) noexcept = default;
Scene::~Scene() = default;

Result<ObjectId> Scene::create(const ObjectDef& def) {
    return state_->create(def, contains(def.parent) ? instance_of(def.parent) : ObjectId{});
}

Result<> Scene::destroy(ObjectId object) {
    if (!contains(object)) return stale_id();
    state_->destroy(object);
    return {};
}

bool Scene::contains(ObjectId object) const {
    return state_->contains(object);
}

ObjectId Scene::find(std::string_view id) const {
    const auto found = state_->row_of_id.find(id);
    return found == state_->row_of_id.end() ? ObjectId{} : at_row(found->second);
}

std::size_t Scene::size() const {
    return state_->row_of_id.size();
}

std::uint32_t Scene::row_count() const {
    return static_cast<std::uint32_t>(state_->nodes.size());
}

ObjectId Scene::at_row(std::uint32_t row) const {
    return row < row_count() && state_->nodes[row].alive ? ObjectId{row, state_->nodes[row].generation} : ObjectId{};
}

const std::string& Scene::id(ObjectId object) const {
    state_->node(object);
    return *state_->ids[object.row];
}

const std::string& Scene::name(ObjectId object) const {
    state_->node(object);
    return state_->names[object.row];
}

Result<> Scene::set_id(ObjectId object, std::string id) {
    if (!contains(object)) return stale_id();
    if (id.empty()) return fail("bad-value", "An id cannot be empty.");
    if (const ObjectId holder = find(id); holder && holder != object) return duplicate_id(id);
    state_->set_id(object, std::move(id));
    return {};
}

Result<> Scene::set_name(ObjectId object, std::string name) {
    if (!contains(object)) return stale_id();
    state_->set_name(object, std::move(name));
    return {};
}

ObjectId Scene::parent(ObjectId object) const {
    return state_->node(object).parent;
}

std::span<const ObjectId> Scene::children(ObjectId object) const {
    if (object) state_->node(object);
    return state_->children_of(object);
}

Result<> Scene::set_parent(ObjectId object, ObjectId parent, std::size_t index) {
    return state_->set_parent(object, parent, index);
}

bool Scene::visible(ObjectId object) const {
    return state_->node(object).visible;
}

Result<> Scene::set_visible(ObjectId object, bool visible) {
    if (!contains(object)) return stale_id();
    state_->set_visible(object, visible);
    return {};
}

bool Scene::in_world(ObjectId object) const {
    return state_->node(object).in_world;
}

ObjectId Scene::instance_of(ObjectId object) const {
    return state_->node(object).instance;
}

std::uint64_t Scene::identity() const {
    return state_->identity;
}

} // namespace fold
