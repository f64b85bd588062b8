#include "navigation/doorways.hpp"

#include <cmath>

namespace fold::navigation {
namespace {

/// A doorway leans by at most 5°, and so does its transition.
constexpr double upright_sine = 0.0872;
constexpr double upright_cosine = 0.9961;
/// An opening that faces up more than this is a hole to walk round.
constexpr double hole_cosine = 0.7;
/// How much a threshold widens for each metre from its opening. Its sides stand for the arcs round the jambs.
constexpr double threshold_flare = 0.45;
/// One who stands in an opening's plane is in front of it, so its barrier stands just behind.
constexpr double barrier_setback = 1e-4;
constexpr int threshold_spare_voxels = 4;
constexpr int edge_halvings = 24;
/// Points nearer than this are one.
constexpr double same_point = 10 * touching;

bool upright(const Doorway& doorway) {
    return std::abs(doorway.aperture.normal.y) <= upright_sine;
}

/// Far enough to reach any mesh that stops short of a wall.
double threshold_depth(const Grid& grid) {
    return (grid.radius_voxels + threshold_spare_voxels) * grid.voxel;
}

double climb_of(const Grid& grid) {
    return grid.walker.step_height + grid.voxel_height;
}

/// The part of the doorway's width that is open from a step above the floor to the top of the walker's head.
Interval open_width(const Doorway& doorway, double floor, const Grid& grid) {
    const Aperture& aperture = doorway.aperture;
    const Opening outline{.half_size = aperture.half_size, .shape = aperture.shape};
    const auto open_at = [&](double along) {
        for (const double height : {climb_of(grid), grid.walker.height - grid.voxel_height}) {
            const dvec3 offset = raised(doorway.point(along, 0), floor + height) - aperture.centre;
            if (!outline.outline_holds({glm::dot(offset, aperture.right), glm::dot(offset, aperture.up)})) return false;
        }
        return true;
    };
    const auto edge_toward = [&](double closed) {
        double open = 0;
        for (int halving = 0; halving < edge_halvings; ++halving) {
            const double middle = (open + closed) / 2;
            if (open_at(middle))
                open = middle;
            else
                closed = middle;
        }
        return open;
    };
    if (!open_at(0)) return {0, -1};
    return {edge_toward(-doorway.half_width()), edge_toward(doorway.half_width())};
}

/// The parts of the doorway's width that a walker's centre can pass, given what stands before it.
std::vector<Interval> lanes(const Doorway& doorway, double floor, const WalkMesh& mesh,
                            std::span<const Triangle> triangles) {
    const Grid& grid = mesh.grid();
    const Interval open = open_width(doorway, floor, grid);
    if (open.empty()) return {};
    const Aperture& aperture = doorway.aperture;
    const double flush = 1.5 * flush_distance / mesh.scale();
    const Bounds passage{{open.low, floor + climb_of(grid), flush},
                         {open.high, floor + grid.walker.height - grid.voxel_height, threshold_depth(grid)}};
    std::vector<Interval> blocked{{open.high, infinity}};
    for (Triangle triangle : triangles) {
        for (dvec3& corner : triangle)
            corner = {glm::dot(plan(corner - aperture.centre), doorway.across()), corner.y, aperture.height_of(corner)};
        if (const Bounds part = bounds_inside(triangle, passage); !part.empty())
            blocked.push_back({part.low.x, part.high.x});
    }
    std::sort(blocked.begin(), blocked.end(),
              [](const Interval& left, const Interval& right) { return left.low < right.low; });
    std::vector<Interval> free;
    double from = open.low;
    for (const Interval& obstacle : blocked) {
        const Interval lane{from + grid.walker.radius, obstacle.low - grid.walker.radius};
        if (lane.high - lane.low > flush_distance) free.push_back(lane);
        from = std::max(from, obstacle.high);
    }
    return free;
}

/// The heights of the ground just before a doorway.
std::vector<double> floors(const Doorway& doorway, std::span<Cell* const> cells, const Grid& grid) {
    const double depth = threshold_depth(grid);
    const double half = doorway.half_width();
    std::vector<double> heights;
    for (const Cell* cell : cells) {
        // Ground behind the doorway is kept out by looking along a line before it, and a shallow strip is found by
        // looking along the doorway's axis.
        dvec2 found{0};
        const std::array<Barrier, 2> probes{{{doorway.point(0, 0), doorway.point(0, depth)},
                                             {doorway.point(-half, depth), doorway.point(half, depth)}}};
        const bool met = std::any_of(probes.begin(), probes.end(), [&](const Barrier& probe) {
            const Interval part = inside(cell->corners, probe.start, probe.end);
            if (!part.empty()) found = glm::mix(probe.start, probe.end, (part.low + part.high) / 2);
            return !part.empty();
        });
        if (!met) continue;
        const double height = cell->height_at(found);
        if (std::none_of(heights.begin(), heights.end(),
                         [&](double known) { return std::abs(known - height) <= climb_of(grid); }))
            heights.push_back(height);
    }
    return heights;
}

/// The height of the floor at a doorway's sill, for a room that is too small to have a mesh.
std::optional<double> bare_floor(const Doorway& doorway, std::span<const Triangle> triangles, const Grid& grid) {
    const double sill = doorway.aperture.centre.y - doorway.aperture.reach_along({0, 1, 0});
    const double top = doorway.aperture.centre.y;
    const dvec3 down(0, sill - climb_of(grid) - top, 0);
    const std::optional<double> t = first_hit(triangles, raised(doorway.point(0, grid.walker.radius / 2), top), down);
    return t ? std::optional(top + *t * down.y) : std::nullopt;
}

/// The wall that another doorway is on is no obstacle, for one who goes straight on through that.
void drop_facing_walls(WalkMesh& mesh, const Doorway& doorway, std::vector<Triangle>& triangles) {
    for (const Doorway& other : mesh.doorways()) {
        const double depth = doorway.aperture.height_of(other.aperture.centre);
        const double aside =
            std::abs(glm::dot(plan(other.aperture.centre - doorway.aperture.centre), doorway.across()));
        const bool faces = glm::dot(other.aperture.normal, doorway.aperture.normal) < -upright_cosine;
        if (!other.passable || !faces || depth <= 0 || depth > threshold_depth(mesh.grid()) ||
            aside > other.half_width())
            continue;
        const double flush = 1.5 * flush_distance / mesh.scale();
        std::erase_if(triangles, [&](const Triangle& triangle) {
            return std::ranges::all_of(triangle,
                                       [&](const dvec3& corner) { return other.aperture.height_of(corner) < flush; });
        });
    }
}

/// Gives the way out its gates: the parts of its three open sides that lie on the mesh.
void open_onto(Cell& way_out, std::span<Cell* const> cells, const Grid& grid) {
    for (std::size_t side = 1; side < 4; ++side) {
        const dvec2 start = plan(way_out.corners[side]);
        const dvec2 end = plan(way_out.corners[(side + 1) % 4]);
        for (Cell* cell : cells) {
            const Interval part = inside(cell->corners, start, end);
            if (part.empty() || (part.high - part.low) * glm::distance(start, end) < same_point) continue;
            const double height = cell->height_at(glm::mix(start, end, (part.low + part.high) / 2));
            if (std::abs(height - way_out.corners[0].y) <= 2 * climb_of(grid))
                way_out.gates.emplace_back(glm::mix(start, end, part.low), glm::mix(start, end, part.high), cell);
        }
    }
    for (Gate& gate : way_out.gates)
        for (Gate& next : way_out.gates)
            if (glm::distance(gate.ends[1], next.ends[0]) < same_point && &gate != &next)
                gate.turns[1] = next.turns[0] = false;
}

void add_post(Cell& cell, const dvec2& position, const HalfPlane& seen_from, Cell& target) {
    if (!inside(cell.corners, position, position).empty()) cell.posts.push_back({position, seen_from, &target});
}

/// Whether a walker at a point of the cell would overlap the opening in height.
bool is_in_the_way(const Aperture& aperture, const Cell& cell, const dvec2& point) {
    const Grid& grid = cell.mesh->grid();
    const double floor = cell.height_at(point);
    const double half_height = aperture.reach_along({0, 1, 0});
    return aperture.centre.y + half_height >= floor - climb_of(grid) &&
           aperture.centre.y - half_height <= floor + grid.walker.height;
}

void add_barrier(Cell& cell, const Aperture& aperture, const dvec2& start, const dvec2& end) {
    const Interval part = inside(cell.corners, start, end);
    if (part.empty()) return;
    if (!is_in_the_way(aperture, cell, glm::mix(start, end, (part.low + part.high) / 2))) return;
    const double overlap_share = same_point / glm::distance(start, end);
    cell.barriers.push_back({glm::mix(start, end, std::max(part.low - overlap_share, 0.0)),
                             glm::mix(start, end, std::min(part.high + overlap_share, 1.0))});
    HalfPlane front = left_of(start, end);
    front.origin -= front.normal * same_point;
    const dvec2 beyond = (end - start) * overlap_share;
    add_post(cell, start - beyond, front, cell);
    add_post(cell, end + beyond, front, cell);
}

bool is_hole(const Doorway& doorway) {
    return doorway.enterable && doorway.aperture.normal.y > hole_cosine;
}

/// The corners of a line round a hole, counter-clockwise from above.
std::array<dvec3, 4> fence_round(const Aperture& hole, double clearance) {
    const dvec3 right = hole.right * (hole.half_size.x + clearance);
    const dvec3 up = hole.up * (hole.half_size.y + clearance);
    return {hole.centre - right - up, hole.centre + right - up, hole.centre + right + up, hole.centre - right + up};
}

} // namespace

Doorway make_doorway(const Opening& opening, const dmat4& mesh_from_space, const Grid& grid) {
    Doorway doorway{
        .portal = opening.portal, .aperture = unfold(opening, mesh_from_space), .enterable = opening.enterable};
    doorway.passable = upright(doorway) && opening.passes_bodies && !opening.mirror;
    dvec3 reach;
    for (int axis = 0; axis < 3; ++axis) reach[axis] = doorway.aperture.reach_along(dmat3(1)[axis]);
    reach += raised(dvec2(1.5 * threshold_depth(grid)), grid.walker.height);
    doorway.bounds = {doorway.aperture.centre - reach, doorway.aperture.centre + reach};
    return doorway;
}

void lay_thresholds(WalkMesh& mesh, Doorway& doorway) {
    std::deque<Threshold>& thresholds = doorway.thresholds.emplace();
    if (!doorway.passable) return;
    const Grid& grid = mesh.grid();
    const double depth = threshold_depth(grid);
    const std::vector<Cell*> cells = mesh.cells_near(doorway.bounds);
    std::vector<Triangle> triangles = mesh.triangles_near(doorway.bounds);
    std::vector<double> heights = floors(doorway, cells, grid);
    const auto is_near = [&](const Doorway& other) {
        return &other != &doorway && other.passable && overlaps(other.bounds, doorway.bounds);
    };
    if (const auto floor = bare_floor(doorway, triangles, grid); floor && std::ranges::any_of(mesh.doorways(), is_near))
        if (std::ranges::none_of(heights, [&](double known) { return std::abs(known - *floor) <= climb_of(grid); }))
            heights.push_back(*floor);
    drop_facing_walls(mesh, doorway, triangles);
    for (const double floor : heights) {
        for (const Interval& lane : lanes(doorway, floor, mesh, triangles)) {
            Cell cell{.kind = Cell::Kind::threshold_in, .mesh = &mesh, .doorway = &doorway};
            const double flare = threshold_flare * depth;
            for (const dvec2& corner :
                 {doorway.point(lane.high, 0), doorway.point(lane.low, 0), doorway.point(lane.low - flare, depth),
                  doorway.point(lane.high + flare, depth)})
                cell.corners.push_back(raised(corner, floor));
            Threshold& threshold = thresholds.emplace_back(Threshold{lane.low, lane.high, floor, cell, cell});
            threshold.out.kind = Cell::Kind::threshold_out;
            open_onto(threshold.out, cells, grid);
        }
    }
}

void join_doorway(Cell& cell, Doorway& doorway) {
    for (Threshold& threshold : cell.mesh->thresholds(doorway)) {
        bool touches = false;
        for (const Gate& outward : threshold.out.gates) {
            if (outward.target != &cell) continue;
            touches = true;
            Gate& inward = cell.gates.emplace_back(outward.ends[1], outward.ends[0], &threshold.in);
            inward.turns = {outward.turns[1], outward.turns[0]};
        }
        if (!touches && std::abs(cell.height_at(doorway.point(0, 0)) - threshold.floor) > climb_of(cell.mesh->grid()))
            continue;
        // From behind, an opening is not there: a walker passes through, turns about, and goes in.
        for (const double share : {0.0, 0.25, 0.5, 0.75, 1.0})
            add_post(cell, doorway.point(std::lerp(threshold.left, threshold.right, share), flush_distance),
                     {doorway.point(0, 0), -doorway.forward()}, threshold.in);
    }
    if (is_hole(doorway)) {
        const auto fence = fence_round(doorway.aperture, cell.mesh->grid().walker.radius);
        for (std::size_t side = 0; side < fence.size(); ++side)
            add_barrier(cell, doorway.aperture, plan(fence[(side + 1) % fence.size()]), plan(fence[side]));
    } else if (doorway.enterable && doorway.aperture.normal.y > -hole_cosine) {
        const double half = doorway.half_width() + cell.mesh->grid().walker.radius;
        add_barrier(cell, doorway.aperture, doorway.point(half, -barrier_setback),
                    doorway.point(-half, -barrier_setback));
    }
}

void join_facing(Cell& way_out) {
    WalkMesh& mesh = *way_out.mesh;
    const Grid& grid = mesh.grid();
    const Doorway& near = *way_out.doorway;
    const double floor = way_out.corners[0].y;
    const dvec3 knee(0, climb_of(grid), 0);
    const dvec3 middle = (way_out.corners[0] + way_out.corners[1]) / 2.0 + raised(near.forward(), 0) * grid.voxel;
    for (Doorway& far : mesh.doorways()) {
        if (&far == &near || !far.passable || !overlaps(far.bounds, near.bounds)) continue;
        for (Threshold& threshold : mesh.thresholds(far)) {
            const dvec2 right = far.point(threshold.right, flush_distance);
            const dvec2 left = far.point(threshold.left, flush_distance);
            const dvec3 far_middle = raised((left + right) / 2.0 + far.forward() * grid.voxel, floor);
            const bool in_front =
                near.aperture.height_of(far_middle) > 2 * grid.voxel && far.aperture.height_of(middle) > 2 * grid.voxel;
            const double apart = glm::distance(plan(far_middle), nearest_in(way_out.corners, plan(far_middle)));
            if (!in_front || apart > threshold_depth(grid) || std::abs(threshold.floor - floor) > climb_of(grid))
                continue;
            const std::vector<Triangle> triangles = mesh.triangles_near(near.bounds);
            const bool has_floor = first_hit(triangles, (middle + far_middle) / 2.0 + knee, -2.0 * knee).has_value();
            if (has_floor && !first_hit(triangles, middle + knee, far_middle - middle))
                way_out.gates.emplace_back(right, left, &threshold.in);
        }
    }
}

std::optional<dvec2> nearest_footing(const Cell& cell, const dvec2& point) {
    const dvec2 nearest = nearest_in(cell.corners, point);
    const double radius = cell.mesh->grid().walker.radius;
    for (const Doorway& doorway : cell.mesh->doorways()) {
        if (!is_hole(doorway)) continue;
        const auto falls = [&](const dvec2& at) {
            return !inside(fence_round(doorway.aperture, radius), at, at).empty() &&
                   is_in_the_way(doorway.aperture, cell, at);
        };
        if (!falls(nearest)) continue;
        const dvec2 beside = nearest_in(
            cell.corners, nearest_on_outline(fence_round(doorway.aperture, radius + flush_distance), nearest));
        return falls(beside) ? std::nullopt : std::optional(beside);
    }
    return nearest;
}

void join_exit(Cell& way_in, const Opening& entry, WalkMesh& beyond) {
    const Doorway& near = *way_in.doorway;
    Doorway* far = beyond.doorway_of(entry.partner);
    if (far == nullptr) return;
    const dvec3 up_in_space = dvec3(way_in.mesh->space_from_mesh()[1]);
    const dvec3 up_beyond =
        transform_vector(beyond.mesh_from_space(), transform_vector(entry.exit_from_entry, up_in_space));
    if (up_beyond.y < upright_cosine) return;
    const auto along = [&](const dvec3& corner) {
        return glm::dot(plan(corner - near.aperture.centre), near.across());
    };
    const double sill = way_in.corners[0].y - near.aperture.centre.y;
    for (Threshold& threshold : beyond.thresholds(*far)) {
        const double left = std::max(along(way_in.corners[1]), -threshold.right);
        const double right = std::min(along(way_in.corners[0]), -threshold.left);
        if (right - left < flush_distance ||
            std::abs(threshold.floor - far->aperture.centre.y - sill) > climb_of(beyond.grid()))
            continue;
        Gate& through = way_in.gates.emplace_back(near.point(right, 0), near.point(left, 0), &threshold.out);
        through.far_ends = {far->point(-right, 0), far->point(-left, 0)};
    }
}

} // namespace fold::navigation
