#include "collision/state.hpp"

#include <algorithm>

namespace fold {
namespace collision {
namespace {

using State = CollisionWorld::State;

constexpr double pane_half_thickness = 1e-7;
constexpr int most_trigger_hulls = 16;

bool is_under(const State& state, const Member* member, ObjectId ancestor) {
    for (; ancestor && member != nullptr; member = state.member(member->parent))
        if (member->object == ancestor) return true;
    return false;
}

bool wanted(const State& state, const Member& member, const QueryFilter& filter) {
    if (filter.targets == Targets::solid && !member.solid) return false;
    if (filter.targets == Targets::triggers && !member.trigger) return false;
    // What is drawn stays pickable when it is on no layer at all.
    const bool any_layer = filter.targets == Targets::drawn && filter.layers == UINT32_MAX;
    return (any_layer || (member.layers & filter.layers) != 0) && !is_under(state, &member, filter.ignore);
}

/// Calls `visit(a, b, c, part)` for the model's triangles near a box. The box and the corners are in the
/// coordinates that `to_from_model` leads to.
template <class Visit>
void visit_triangles(const ModelForm& model, const dmat4& to_from_model, const SweptBox& box, const Visit& visit) {
    const SweptBox in_model = box.mapped(inverse_affine(to_from_model));
    std::vector<std::uint32_t> parts;
    model.tree.collect(in_model, parts);
    std::sort(parts.begin(), parts.end());
    std::vector<std::array<dvec3, 3>> triangles;
    for (const std::uint32_t index : parts) {
        const ModelForm::Part& part = model.parts[index];
        triangles.clear();
        part.mesh->collect(in_model.mapped(part.mesh_from_model), triangles);
        const dmat4 to_from_mesh = to_from_model * part.model_from_mesh;
        const bool reflected = glm::determinant(dmat3(to_from_mesh)) < 0;
        for (const auto& corners : triangles)
            visit(transform_point(to_from_mesh, corners[0]), transform_point(to_from_mesh, corners[reflected ? 2 : 1]),
                  transform_point(to_from_mesh, corners[reflected ? 1 : 2]), index);
    }
}

void add_windows(const CollisionWorld& world, SpaceId space, const SweptBox& box, std::vector<Piece>& pieces) {
    for (const OpeningIndex index : openings_near(world, space, box)) {
        const Opening& opening = world.topology()[index];
        if (opening.passes_bodies && !opening.mirror) continue;
        const dmat3 pose(opening.space_from_opening);
        const Convex pane{
            opening.shape == OpeningShape::ellipse ? Convex::Kind::cylinder : Convex::Kind::box, opening.centre(),
            dmat3(pose[0] * opening.half_size.x, pose[2] * pane_half_thickness, pose[1] * opening.half_size.y)};
        if (box.touches(pane.bounds())) pieces.push_back({.shape = pane, .object = opening.portal});
    }
}

} // namespace

void gather_pieces(const CollisionWorld& world, SpaceId space, const SweptBox& box, const QueryFilter& filter,
                   std::vector<Piece>& pieces) {
    if (world.state().has_windows && filter.traveller == Traveller::body && filter.targets == Targets::solid)
        add_windows(world, space, box, pieces);
    world.state().gather(space, box, filter, pieces);
}

bool has_triggers(const CollisionWorld& world) {
    return !world.state().trigger_rows.empty();
}

std::vector<ObjectId> triggers_in(const CollisionWorld& world) {
    std::vector<ObjectId> triggers;
    triggers.reserve(world.state().trigger_rows.size());
    for (const std::uint32_t row : world.state().trigger_rows) triggers.push_back(world.state().members[row].object);
    return triggers;
}

std::pair<SpaceId, Bounds> whereabouts(const CollisionWorld& world, ObjectId object) {
    const Member& member = *world.state().member(object);
    const Placement& placement = world.state().group_of(object).placements[0];
    return {placement.space, member.touched().bounds(placement.space_from_group * member.group_from_object)};
}

const std::shared_ptr<const Topology>& shared_topology(const CollisionWorld& world) {
    return world.state().topology;
}

std::optional<Traits> traits_of(const CollisionWorld& world, ObjectId object) {
    const Member* member = world.state().member(object);
    if (member == nullptr) return std::nullopt;
    const Group& group = world.state().group_of(object);
    return Traits{.layers = member->layers,
                  .friction = member->friction,
                  .restitution = member->restitution,
                  .group = member->group,
                  .carrier = group.carrier,
                  .in_body = group.body,
                  .shape_version = group.version};
}

std::vector<CarriedForm> forms_carried_by(const CollisionWorld& world, ObjectId carrier) {
    const BoundsTree& tree = world.state().group_of(carrier).members;
    std::vector<std::uint32_t> rows;
    if (!tree.bounds().empty()) tree.collect(SweptBox::still(tree.bounds()), rows);
    std::sort(rows.begin(), rows.end());
    std::vector<CarriedForm> forms;
    forms.reserve(rows.size());
    for (const std::uint32_t row : rows) {
        const Member& member = world.state().members[row];
        forms.push_back({&member.touched(), member.group_from_object, member.solid});
    }
    return forms;
}

} // namespace collision

using namespace collision;

void CollisionWorld::State::gather(SpaceId space, const SweptBox& box, const QueryFilter& filter,
                                   std::vector<Piece>& pieces) const {
    if (space.slot >= spaces.size() || !spaces[space.slot]) return;
    // Kept between calls, since every body asks at every step.
    thread_local std::vector<std::uint32_t> placed;
    thread_local std::vector<std::uint32_t> found;
    placed.clear();
    found.clear();
    spaces[space.slot]->others.collect(box, placed);
    if (filter.bodies) spaces[space.slot]->bodies.collect(box, placed);
    for (const std::uint32_t item : placed) {
        const Group& group = *groups[item / 2];
        const std::size_t first = found.size();
        group.members.collect(group.carrier ? box.mapped(group.placements[item % 2].group_from_space) : box, found);
        for (std::size_t index = first; index < found.size(); ++index) found[index] = found[index] * 2 + item % 2;
    }
    std::sort(found.begin(), found.end());
    for (const std::uint32_t item : found) {
        const Member& candidate = members[item / 2];
        if (!wanted(*this, candidate, filter)) continue;
        const Group& group = *groups[candidate.group];
        const Placement& placement = group.placements[item % 2];
        const dmat4 space_from_object =
            group.carrier ? placement.space_from_group * candidate.group_from_object : candidate.group_from_object;
        const Opening* cut = placement.cut == no_opening ? nullptr : &(*topology)[placement.cut];
        const Form& form = filter.targets == Targets::drawn ? candidate.drawn : candidate.touched();
        if (form.shape) {
            const dmat4 space_from_shape(space_from_object[0] * form.size.x, space_from_object[1] * form.size.y,
                                         space_from_object[2] * form.size.z, space_from_object * dvec4(form.offset, 1));
            pieces.push_back({Convex::primitive(*form.shape, space_from_shape), candidate.object, true, cut,
                              form.double_sided, form.shape == Shape::plane});
        }
        if (!form.model) continue;
        // A trigger has an inside, which its triangles alone would not give. Rays meet no hulls.
        if (filter.targets == Targets::triggers && box.half_size != dvec3(0)) {
            for (const Hull& hull : form.model->hulls(most_trigger_hulls))
                pieces.push_back({Convex::of_hull(hull, space_from_object), candidate.object, true, cut});
            continue;
        }
        const auto add_triangle = [&](const dvec3& a, const dvec3& b, const dvec3& c, std::uint32_t index) {
            if (glm::cross(b - a, c - a) == dvec3(0)) return;
            const ModelForm::Part& part = form.model->parts[index];
            pieces.push_back({.shape = Convex::triangle(a, b, c),
                              .object = candidate.object,
                              .from_collider = true,
                              .cut = cut,
                              .double_sided = part.double_sided,
                              .part = part.earlier_model_from_mesh ? index + 1 : 0});
        };
        visit_triangles(*form.model, space_from_object, box, add_triangle);
    }
}

std::vector<ColliderGroup> CollisionWorld::groups(SpaceId space) const {
    std::vector<ColliderGroup> groups;
    if (space.slot >= state_->spaces.size() || !state_->spaces[space.slot]) return groups;
    const BoundsTree& tree = state_->spaces[space.slot]->others;
    std::vector<std::uint32_t> items;
    if (const Bounds all = tree.bounds(); !all.empty()) tree.collect(SweptBox::still(grown(all, 1)), items);
    std::sort(items.begin(), items.end());
    for (const std::uint32_t item : items) {
        const auto& group = state_->groups[item / 2];
        const Placement& placement = group->placements[0];
        if (item % 2 != 0 || group->body || group->posed) continue;
        groups.push_back(
            {group->carrier, {placement.space_from_group, space}, group->members.bounds(), group->version});
    }
    return groups;
}

std::vector<ColliderTriangle> CollisionWorld::triangles(SpaceId space, ObjectId carrier, const Bounds& within,
                                                        std::uint32_t layers) const {
    std::uint32_t index = no_group;
    if (const Member* member = state_->member(carrier)) index = member->group;
    if (!carrier && space.slot < state_->spaces.size() && state_->spaces[space.slot])
        index = state_->spaces[space.slot]->fixed_group;
    if (index == no_group || state_->groups[index]->carrier != carrier) return {};
    const BoundsTree& tree = state_->groups[index]->members;
    if (!overlaps(within, tree.bounds())) return {};
    const SweptBox box =
        SweptBox::still({glm::max(within.low, tree.bounds().low), glm::min(within.high, tree.bounds().high)});
    std::vector<std::uint32_t> rows;
    tree.collect(box, rows);
    std::sort(rows.begin(), rows.end());
    std::vector<ColliderTriangle> triangles;
    for (const std::uint32_t row : rows) {
        const Member& member = state_->members[row];
        if (!wanted(*state_, member, {.layers = layers})) continue;
        const auto add = [&](const dvec3& a, const dvec3& b, const dvec3& c, std::uint32_t = 0) {
            triangles.push_back({{a, b, c}, member.object});
        };
        const Form& form = member.touched();
        if (form.model) visit_triangles(*form.model, member.group_from_object, box, add);
        if (!form.shape) continue;
        const dmat4 group_from_shape = member.group_from_object * form.object_from_shape();
        const bool reflected = glm::determinant(dmat3(group_from_shape)) < 0;
        const std::shared_ptr<const Mesh> mesh = primitive_mesh(*form.shape);
        const auto corner = [&](std::size_t at) {
            return transform_point(group_from_shape, dvec3(mesh->vertices[mesh->indices[at]].position));
        };
        for (std::size_t at = 0; at < mesh->triangles().size(); at += 3)
            add(corner(at), corner(at + (reflected ? 2 : 1)), corner(at + (reflected ? 1 : 2)));
    }
    return triangles;
}

} // namespace fold
