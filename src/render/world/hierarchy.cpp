#include "render/world/hierarchy.hpp"

#include "core/jobs.hpp"
#include "scene/hierarchy.hpp"

#include <algorithm>
#include <utility>

namespace fold::render {
namespace {

/// How many changed rows a thread takes at a time.
constexpr std::size_t rows_in_a_turn = 256;

/// The row that an object's placement builds on: none where its parent starts a rigid frame.
uint parent_in_frame(const Scene& scene, ObjectId object) {
    const ObjectId parent = scene.effective_parent(object);
    return parent && !scene.own_frame(parent) ? parent.row : none;
}

} // namespace

void Hierarchy::update(const Recording& recording, const Scene& scene, std::span<const RowChange> changes, uint stamp) {
    stamp_ = stamp;
    rigid_frames_moved_ = false;
    redrawn_ = {};
    if (rows_.size() < scene.row_count()) rows_.resize(scene.row_count());
    for (const RowChange& change : changes) {
        if ((change.kinds & RowChange::restructured) != 0) {
            const ObjectId object = scene.at_row(change.row);
            Row& row = rows_[change.row];
            if (row.object != object) row.crossings = 0;
            row.object = object;
            row.links.restructured_stamp = stamp;
            set_parent(change.row, object ? parent_in_frame(scene, object) : none);
            links_.set(change.row, row.links);
            if (object) dirty_.push_back({change.row});
        } else if ((change.kinds & RowChange::moved) != 0) {
            dirty_.push_back({change.row});
        }
    }
    // Children mostly come after their parents, so in reverse each height is raised about once.
    for (auto change = changes.rbegin(); change != changes.rend(); ++change)
        if ((change->kinds & RowChange::restructured) != 0) raise_heights(change->row);
    stage_transforms(recording, scene);
    if (!changes.empty() || rigid_frames_.empty()) update_rigid_frames(scene);
}

void Hierarchy::stage_transforms(const Recording& recording, const Scene& scene) {
    rows_uploaded_ = dirty_.size();
    staged_rows_ = recording.commands.stage(dirty_.size() * sizeof(uint));
    staged_locals_ = recording.commands.stage(dirty_.size() * sizeof(shader::Precise));
    parallel_for_runs(dirty_.size(), rows_in_a_turn, [&](std::size_t first, std::size_t end) {
        // Changed rows lie far apart in a large scene, so each is mostly a wait for memory.
        for (std::size_t index = first; index < end; ++index) {
            __builtin_prefetch(&rows_[dirty_[index].row]);
            prefetch_transform(scene, dirty_[index].row);
        }
        for (std::size_t index = first; index < end; ++index) {
            Dirty& dirty = dirty_[index];
            Row& row = rows_[dirty.row];
            const RuntimePose* pose = scene.runtime_pose(row.object);
            const uint crossings = pose != nullptr ? pose->crossings : 0;
            row.dirty_stamp = stamp_;
            dirty = {dirty.row, row.links.parent, row.height, std::exchange(row.crossings, crossings) < crossings};
            reinterpret_cast<uint*>(staged_rows_.data)[index] = dirty.row;
            reinterpret_cast<shader::Precise*>(staged_locals_.data)[index] =
                shader::to_precise(scene.parent_from_object(row.object));
        }
    });
    for (const Dirty& dirty : dirty_) {
        if (!dirty.crossed) continue;
        transition_of_row_[dirty.row] = static_cast<uint>(transitions_.size());
        transitions_.push_back(shader::to_precise(scene.runtime_pose(rows_[dirty.row].object)->last_transition));
    }
}

void Hierarchy::set_instances(uint row, uint first, uint count) {
    redrawn_.push_back(row);
    rows_[row].links.first_instance = first;
    rows_[row].links.instance_count = count;
    links_.set(row, rows_[row].links);
}

void Hierarchy::touch(uint row) {
    redrawn_.push_back(row);
    if (rows_[row].dirty_stamp == stamp_) return;
    rows_[row].dirty_stamp = stamp_;
    dirty_.push_back({row, rows_[row].links.parent, rows_[row].height});
}

void Hierarchy::set_child(uint place, uint row) {
    children_[place] = row;
    child_table_.set(place, row);
}

void Hierarchy::set_parent(uint row, uint parent) {
    const uint old = rows_[row].links.parent;
    if (old == parent) return;
    if (old != none) {
        shader::Links& links = rows_[old].links;
        const uint last = children_[links.first_child + --links.child_count];
        const uint hole = links.first_child + rows_[row].place;
        rows_[last].place = rows_[row].place;
        set_child(hole, last);
        if (links.child_count == 0) {
            child_table_.ranges.free(links.first_child, std::exchange(rows_[old].child_capacity, 0));
            rows_[old].height = 0;
            --parents_;
        }
        links_.set(old, links);
    }
    rows_[row].links.parent = parent;
    if (parent == none) return;

    Row& above = rows_[parent];
    if (above.links.child_count == 0) ++parents_;
    if (above.links.child_count == above.child_capacity) {
        const uint capacity = std::max(above.child_capacity * 2, 1U);
        const uint first = child_table_.ranges.allocate(capacity);
        children_.resize(child_table_.ranges.end());
        for (uint index = 0; index < above.links.child_count; ++index)
            set_child(first + index, children_[above.links.first_child + index]);
        child_table_.ranges.free(above.links.first_child, above.child_capacity);
        above.links.first_child = first;
        above.child_capacity = capacity;
    }
    rows_[row].place = above.links.child_count++;
    const uint place = above.links.first_child + rows_[row].place;
    set_child(place, row);
    links_.set(parent, above.links);
}

void Hierarchy::raise_heights(uint row) {
    while (rows_[row].links.parent != none) {
        const uint parent = rows_[row].links.parent;
        const auto height = static_cast<std::uint16_t>(std::min<std::size_t>(rows_[row].height + 1, max_ancestors));
        if (rows_[parent].height >= height) return;
        rows_[parent].height = height;
        row = parent;
    }
}

void Hierarchy::update_rigid_frames(const Scene& scene) {
    rigid_frames_.resize(std::max<std::size_t>(rigid_frames_.size(), scene.frame_count()));
    for (FrameSlot slot = 0; slot < scene.frame_count(); ++slot) {
        KeptFrame& kept = rigid_frames_[slot];
        const ObjectId owner = scene.frame_owner(slot);
        if (!owner && slot != 0) continue;
        const bool same_owner = kept.known && kept.owner == owner;
        const std::uint64_t version = owner ? scene.pose_version(owner) : 0;
        const bool restructured = owner && rows_[owner.row].links.restructured_stamp == stamp_;
        if (same_owner && kept.version == version && !restructured) continue;

        const Pose pose = scene.frame_pose(slot);
        if (!same_owner || pose.space_from_local != kept.space_from_frame) {
            dmat4 previous_space_from_frame =
                same_owner && kept.space == pose.space ? kept.space_from_frame : pose.space_from_local;
            if (same_owner && transition_of_row_.contains(owner.row))
                previous_space_from_frame = scene.runtime_pose(owner)->last_transition * kept.space_from_frame;
            frame_table_.set(slot, shader::to_placement(pose.space_from_local, previous_space_from_frame, stamp_));
            rigid_frames_moved_ = true;
        }
        kept = {.owner = owner,
                .space = pose.space,
                .version = version,
                .known = true,
                .space_from_frame = pose.space_from_local};
    }
}

void Hierarchy::choose_roots() {
    roots_.clear();
    generations_ = 0;
    for (const auto& [row, parent, height, crossed] : dirty_) {
        uint above = parent;
        while (above != none && rows_[above].dirty_stamp != stamp_) above = rows_[above].links.parent;
        if (above != none) continue;
        roots_.emplace_back(row, crossed ? transition_of_row_[row] : none);
        generations_ = std::max<uint>(generations_, height + 1);
    }
    dirty_.clear();
    transition_of_row_.clear();
}

void Hierarchy::flush(const Recording& recording, shader::SceneTables& tables, std::uint64_t& sent) {
    choose_roots();
    sent += roots_.size() * sizeof(uvec2) + transitions_.size() * sizeof(shader::Precise);
    tables.locals = locals_.grow(recording, rows_.size() * sizeof(shader::Precise));
    sent += scatter(recording, {.table = locals_.buffer(),
                                .indices = staged_rows_.address,
                                .records = staged_locals_.address,
                                .count = rows_uploaded_,
                                .record_bytes = sizeof(shader::Precise)});
    tables.links = links_.flush(recording, sent);
    tables.children = child_table_.flush(recording, sent);
    tables.rigid_frames = frame_table_.flush(recording, sent);
    tables.placements = placements_.grow(recording, rows_.size() * sizeof(shader::Placement));
    if (roots_.empty()) return;
    families_.make_room(recording, (parents_ + rows_.size() / shader::group_size) * sizeof(shader::Family));
    generation_store_.assign(recording,
                             std::vector(generations_ + 1, shader::Generation{.groups_y = 1, .groups_z = 1}));
}

void Hierarchy::resolve(const Recording& recording, const Lists& lists) {
    if (roots_.empty()) return;
    Pass pass = Pass(recording).changes_tables().writes(lists.counters);
    shader::ResolvePush push{.roots = recording.stage(roots_),
                             .transitions = recording.stage(transitions_),
                             .generations = pass.output(generation_store_.buffer()),
                             .families = pass.output(families_.buffer()),
                             .root_count = static_cast<uint>(roots_.size())};
    const gpu::Pipeline& pipeline = recording.programs.compute("world/resolve.comp");
    pass.run(pipeline, push, std::min(shader::groups_for(roots_.size()), shader::max_groups));
    for (push.generation = 1; push.generation < generations_; ++push.generation)
        pass.run_indirect(pipeline, push, generation_store_.buffer(), push.generation * sizeof(shader::Generation));
    roots_.clear();
    transitions_.clear();
}

} // namespace fold::render
