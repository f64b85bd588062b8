#include "render/views/sights.hpp"

#include "topology/moves.hpp"

#include <cassert>
#include <cmath>

namespace fold::render {
namespace {

using shader::no_plane;

/// Up to this many children share one cell. More get a grid, with some cells across each child.
constexpr uint few_children = 3;
constexpr int cells_across_a_child = 3;
constexpr int max_grid_side = 96;

/// A little before the exit, so that the route test makes the cut: exact clipping leaves pinholes in a floor.
vec4 plane_before(const RayAperture& exit) {
    const double size = glm::length(exit.nearness);
    constexpr double share_of_the_way = 0.98;
    constexpr double metres_more = 1e-4;
    return {exit.nearness / size, metres_more - share_of_the_way / size};
}

/// The same for parallel rays, with `pixel` metres between them.
vec4 plane_before_parallel(const RayAperture& exit, double pixel) {
    const dvec3 normal(exit.nearness.x, exit.nearness.y, -1);
    const dvec4 plane = dvec4(normal, -exit.nearness.z) / glm::length(normal);
    constexpr double pixels_before = 2;
    constexpr double rounding = 1e-5;
    return plane + dvec4(0, 0, 0, pixels_before * pixel + rounding * std::abs(plane.w));
}

const dmat4& previous_transition(const Shot& shot, OpeningIndex entry) {
    const Topology& now = *shot.topology;
    const Topology& before = *shot.previous_topology;
    const OpeningIndex old = Moves::connect(now, before) ? entry : before.find(now[entry].portal);
    const bool same = old != no_opening && before[old].space == now[entry].space &&
                      before.exit_of(old).portal == now.exit_of(entry).portal &&
                      before.exit_of(old).space == now.exit_of(entry).space;
    return same ? before[old].exit_from_entry : now[entry].exit_from_entry;
}

} // namespace

void Sights::list_children(const std::vector<View>& views, uint parent, shader::Sight& sight) {
    uint children = 0;
    dvec2 low{infinity};
    dvec2 high{-infinity};
    for (uint child = parent + 1; child < views[parent].end; child = views[child].end) {
        ++children;
        low = glm::min(low, views[child].low);
        high = glm::max(high, views[child].high);
    }
    if (children == 0) return;
    const int side =
        children <= few_children
            ? 1
            : std::min(cells_across_a_child * static_cast<int>(std::ceil(std::sqrt(children))), max_grid_side);
    const dvec2 scale = static_cast<double>(side) / (high - low);
    sight.cell_from_pixel = vec4(scale, -low * scale);
    sight.grid_size = side;
    sight.first_cell = static_cast<uint>(cells_.size());

    const auto for_each_cell = [&](auto visit) {
        for (uint child = parent + 1; child < views[parent].end; child = views[child].end) {
            const ivec2 first = glm::clamp(ivec2((views[child].low - low) * scale), 0, side - 1);
            const ivec2 last = glm::clamp(ivec2((views[child].high - low) * scale), 0, side - 1);
            for (int y = first.y; y <= last.y; ++y)
                for (int x = first.x; x <= last.x; ++x) visit(sight.first_cell + y * side + x, child);
        }
    };
    // Each cell counts its children, takes the end of its list, and steps back to the start as the list is filled.
    cells_.resize(sight.first_cell + side * side + 1, 0);
    for_each_cell([&](uint cell, uint) { ++cells_[cell]; });
    auto end = static_cast<uint>(cells_.size());
    for (std::size_t cell = sight.first_cell; cell < cells_.size(); ++cell) {
        end += cells_[cell];
        cells_[cell] = end;
    }
    cells_.resize(end);
    for_each_cell([&](uint cell, uint child) { cells_[--cells_[cell]] = child; });
}

Sights::Tables Sights::upload(const Recording& recording, const Shot& shot, const ViewTree& tree,
                              std::span<const ZoneOfView> zones) {
    const shader::ViewportConstants& viewport = recording.viewport;
    assert(zones.size() == tree.views.size());
    const bool parallel = recording.option(shader::option_orthographic);
    views_.clear();
    sights_.clear();
    cells_.clear();
    previous_space_from_eye_.assign(1, shot.previous_space_from_eye);
    for (uint index = 0; index < tree.views.size(); ++index) {
        const View& view = tree.views[index];
        const Opening* entry = index == 0 ? nullptr : &(*shot.topology)[view.entry];
        if (index != 0)
            previous_space_from_eye_.push_back(previous_transition(shot, view.entry) *
                                               previous_space_from_eye_[view.parent]);
        const dvec3 eye(view.space_from_eye[3]);
        vec4 enter_plane = no_plane;
        if (index != 0)
            enter_plane =
                parallel ? plane_before_parallel(view.aperture, 1.0 / viewport.focal) : plane_before(view.aperture);
        views_.push_back({.eye_from_offset = shader::to_affine(dmat4(glm::inverse(dmat3(view.space_from_eye)))),
                          .anchor_hi = eye,
                          .space = view.closed ? none : view.space.slot,
                          .anchor_lo = shader::low_part(eye),
                          .parallel = parallel ? 1U : 0U,
                          .enter_plane = enter_plane,
                          .leave_plane = no_plane,
                          .bounds = vec4(glm::max(view.low, 0.0), glm::min(view.high, dvec2(viewport.size))),
                          .scale = {viewport.focal, -viewport.focal},
                          .centre = viewport.centre,
                          .depth_scale = viewport.near,
                          .reach = -std::numeric_limits<float>::max()});

        dmat4 zone_from_eye = view.space_from_eye;
        zone_from_eye[3] = dvec4(eye - zones[index].anchor, 1);
        const bool still = previous_space_from_eye_[index] == view.space_from_eye;
        const bool ellipse = entry != nullptr && entry->shape == OpeningShape::ellipse;
        const uint portal_row = entry != nullptr ? entry->portal.row : none;
        shader::Sight sight{
            .nearness = view.aperture.nearness,
            .parent = view.parent,
            .across_x = view.aperture.across_x,
            .end = view.end,
            .across_y = view.aperture.across_y,
            .flags = (view.closed ? shader::sight_closed : 0) | (ellipse ? shader::sight_ellipse : 0),
            .zone = zones[index].index,
            .scale = static_cast<float>(glm::length(dvec3(view.space_from_eye[0]))),
            .zone_from_eye = shader::to_affine(zone_from_eye),
            .previous_eye_from_eye = shader::to_affine(
                still ? dmat4(1) : inverse_affine(previous_space_from_eye_[index]) * view.space_from_eye),
            .hops = static_cast<uint>(view.hops),
            .portal_row = portal_row,
            .route_hash = index == 0 ? 0 : sights_[view.parent].route_hash * 31 + portal_row + 1};
        list_children(tree.views, index, sight);
        sights_.push_back(sight);
    }
    const auto [views, sights, cells] = store_.assign_together(recording, views_, sights_, cells_);
    return {views, sights, cells};
}

} // namespace fold::render
