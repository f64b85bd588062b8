#include "navigation/walk_mesh.hpp"

#include "navigation/doorways.hpp"

#include <fmt/core.h>

#include <cmath>

namespace fold::navigation {
namespace {

constexpr double locate_sideways = 1.5;
constexpr double locate_below = 4;
/// Tiles that are built side by side. All their triangles are in memory at once.
constexpr std::size_t tiles_a_batch = 32;
constexpr double locate_height_cost = 0.3;
constexpr double odd_margin_voxels = 0.37;

/// To a tenth of a millimetre, and in any order.
std::size_t hash_of(std::span<const Triangle> triangles) {
    std::size_t total = 0;
    for (const Triangle& triangle : triangles) {
        std::array<double, 9> rounded{};
        for (int index = 0; index < 9; ++index) rounded[index] = std::round(triangle[index / 3][index % 3] * 1e4) + 0.0;
        total += std::hash<std::string_view>{}({reinterpret_cast<const char*>(rounded.data()), sizeof rounded});
    }
    return total;
}

bool same_place(const Doorway& first, const Doorway& second) {
    const Aperture& left = first.aperture;
    const Aperture& right = second.aperture;
    return first.portal == second.portal && first.passable == second.passable && first.enterable == second.enterable &&
           left.shape == right.shape && glm::distance(left.half_size, right.half_size) < touching &&
           glm::distance(left.centre, right.centre) < touching && glm::distance(left.up, right.up) < touching &&
           glm::distance(left.normal, right.normal) < touching;
}

Bounds bounds_of(const Cell& cell) {
    Bounds bounds;
    for (const dvec3& corner : cell.corners) bounds.add(corner);
    return bounds;
}

} // namespace

WalkMesh::WalkMesh(Site& site, const Ground& ground, const Walker& walker, double scale)
    : site_(site), ground_(ground), grid_(walker), scale_(scale), corner_(plan(ground.bounds().low)) {
    // With tiles counted from the ground's corner, a room fits in one. The odd margin keeps round numbers off voxel
    // faces.
    const dvec2 corner = corner_ / scale - odd_margin_voxels * grid_.voxel;
    mesh_from_ground_ = to_matrix({.position = -raised(corner, 0), .scale = dvec3(1 / scale)});
    bounds_ = transform_bounds(mesh_from_ground_, ground.bounds());
    follow(ground, true);
}

bool WalkMesh::suits(const Ground& ground) const {
    return ground.mover == mover() && glm::distance(plan(ground.bounds().low), corner_) < touching;
}

void WalkMesh::follow(const Ground& ground, bool topology_changed) {
    const bool moved = ground.pose != ground_.pose;
    ground_.pose = ground.pose;
    if (!ground_.same_shape(ground)) {
        ground_ = ground;
        bounds_ = transform_bounds(mesh_from_ground_, ground.bounds());
        std::vector<ivec2> changed;
        for (const auto& [at, built] : tiles_)
            if (built.hash != hash_of(triangles_near(grid_.surroundings({at.first, at.second}))))
                changed.emplace_back(at.first, at.second);
        for (const ivec2& at : changed) tiles_.erase({at.x, at.y});
        unlink();
    }
    if (!moved && !topology_changed) return;
    mesh_from_space_ = mesh_from_ground_ * inverse_affine(ground.pose.space_from_local);
    space_from_mesh_ = inverse_affine(mesh_from_space_);
    follow_openings();
}

void WalkMesh::follow_openings() {
    const Topology& topology = site_.world->topology();
    std::vector<Doorway> now;
    for (const OpeningIndex index : topology.openings_in(space())) {
        Doorway doorway = make_doorway(topology[index], mesh_from_space_, grid_);
        doorway.opening = index;
        if (overlaps(doorway.bounds, bounds_)) now.push_back(std::move(doorway));
    }
    if (std::equal(now.begin(), now.end(), doorways_.begin(), doorways_.end(), same_place)) {
        for (std::size_t index = 0; index < now.size(); ++index) doorways_[index].opening = now[index].opening;
        return;
    }
    doorways_ = std::move(now);
    unlink();
}

void WalkMesh::unlink() {
    for (Doorway& doorway : doorways_) doorway.thresholds.reset();
    for (auto& [at, built] : tiles_)
        for (Cell& cell : built.cells) cell.linked = false;
}

std::vector<Triangle> WalkMesh::triangles_near(const Bounds& box) const {
    return ground_.triangles(*site_.scene, *site_.world, mesh_from_ground_, box);
}

std::span<Cell> WalkMesh::tile(const ivec2& at) {
    if (const auto found = tiles_.find({at.x, at.y}); found != tiles_.end()) return found->second.cells;
    build_tiles({&at, 1});
    if (site_.failure) return {};
    return tiles_.at({at.x, at.y}).cells;
}

bool WalkMesh::prepare(const ivec2& at) {
    if (tiles_.contains({at.x, at.y}) || prepared_.contains({at.x, at.y})) return false;
    std::vector<Triangle> triangles = triangles_near(grid_.surroundings(at));
    if (triangles.empty()) return false;
    const std::size_t hash = hash_of(triangles);
    BackgroundJob<Patches> job([grid = grid_, at, triangles = std::move(triangles), patterns = patterns_] {
        return Patch::build(grid, at, triangles, *patterns);
    });
    prepared_.emplace(std::pair(at.x, at.y), Prepared{hash, std::move(job)});
    return true;
}

void WalkMesh::prepare_round(const ivec2& at, int reach, int& quota) {
    const ivec2 low = glm::max(at - reach, grid_.tile_of(plan(bounds_.low)));
    const ivec2 high = glm::min(at + reach, grid_.tile_of(plan(bounds_.high)));
    for (int x = low.x; x <= high.x; ++x)
        for (int z = low.y; z <= high.y && quota > 0; ++z)
            if (prepare({x, z})) --quota;
}

WalkMesh::Patches WalkMesh::patches_for(const Draft& draft) {
    const auto prepared = prepared_.find({draft.at.x, draft.at.y});
    if (prepared != prepared_.end() && prepared->second.hash == hash_of(draft.triangles))
        return prepared->second.job.take();
    return Patch::build(grid_, draft.at, draft.triangles, *patterns_);
}

void WalkMesh::build_tiles(std::span<const ivec2> wanted) {
    if (site_.failure) return;
    std::vector<Draft> drafts;
    std::size_t built_after = site_.tiles_built;
    for (const ivec2& at : wanted) {
        if (tiles_.contains({at.x, at.y})) continue;
        std::vector<Triangle> triangles = triangles_near(grid_.surroundings(at));
        if (!triangles.empty() && ++built_after > site_.tile_limit) {
            site_.failure = {"path-unfinished", "The search needs more new tiles of the navigation mesh than it may "
                                                "build at once. Ask for a nearer place, or fence the ground in."};
            break;
        }
        drafts.push_back({at, std::move(triangles)});
    }
    parallel_for(drafts.size(), [&](std::size_t index) { drafts[index].patches = patches_for(drafts[index]); });
    for (Draft& draft : drafts) add_tile(std::move(draft));
}

void WalkMesh::add_tile(Draft draft) {
    const ivec2 at = draft.at;
    prepared_.erase({at.x, at.y});
    if (!draft.patches) {
        const dvec3 where = transform_point(space_from_mesh_, raised((dvec2(at) + 0.5) * grid_.tile_size(), 0));
        site_.failure = {draft.patches.error().code,
                         fmt::format("Near x = {:.0f}, z = {:.0f} in the space \"{}\": {}", where.x, where.z,
                                     site_.scene->space_name(space()), draft.patches.error().message)};
        return;
    }
    site_.tiles_built += draft.triangles.empty() ? 0 : 1;
    Tile& built = tiles_[{at.x, at.y}];
    built = {hash_of(draft.triangles), std::move(*draft.patches)};
    for (const auto& patch : built.patches)
        for (std::uint32_t index = 0; index < patch->polygons().size(); ++index)
            built.cells.push_back({.mesh = this,
                                   .corners = patch->polygons()[index].corners,
                                   .patch = patch.get(),
                                   .polygon = index,
                                   .tile = at});
    for (Cell& cell : built.cells) {
        dvec2 middle(0);
        for (const dvec3& corner : cell.corners) middle += plan(corner) / static_cast<double>(cell.corners.size());
        const dvec3 waist = raised(middle, cell.height_at(middle) + grid_.walker.height / 2);
        cell.buried = !solids_round(draft.triangles, waist).empty();
    }
}

std::vector<Cell*> WalkMesh::cells_near(const Bounds& box) {
    std::vector<Cell*> cells;
    if (!overlaps(box, bounds_)) return cells;
    const ivec2 low = grid_.tile_of(plan(glm::max(box.low, bounds_.low)));
    const ivec2 high = grid_.tile_of(plan(glm::min(box.high, bounds_.high)));
    std::vector<ivec2> batch;
    for (int x = low.x; x <= high.x && !site_.failure; ++x) {
        for (int z = low.y; z <= high.y && !site_.failure; ++z) {
            batch.emplace_back(x, z);
            if (batch.size() < tiles_a_batch && batch.back() != high) continue;
            build_tiles(batch);
            for (const ivec2& at : batch)
                for (Cell& cell : tile(at))
                    if (!cell.buried) cells.push_back(&cell);
            batch.clear();
        }
    }
    return cells;
}

Doorway* WalkMesh::doorway_of(OpeningIndex opening) {
    const auto found = std::partition_point(doorways_.begin(), doorways_.end(),
                                            [&](const Doorway& doorway) { return doorway.opening < opening; });
    return found != doorways_.end() && found->opening == opening ? &*found : nullptr;
}

std::deque<Threshold>& WalkMesh::thresholds(Doorway& doorway) {
    if (!doorway.thresholds) lay_thresholds(*this, doorway);
    return *doorway.thresholds;
}

std::vector<Cell*> WalkMesh::footholds_near(const Bounds& box) {
    std::vector<Cell*> cells = cells_near(box);
    for (Doorway& doorway : doorways_) {
        if (!overlaps(doorway.bounds, box)) continue;
        for (Threshold& threshold : thresholds(doorway)) cells.insert(cells.end(), {&threshold.in, &threshold.out});
    }
    return cells;
}

Spot WalkMesh::locate(const dvec3& point_in_space) {
    const dvec3 point = transform_point(mesh_from_space_, point_in_space);
    const double climb = grid_.walker.step_height + 2 * grid_.voxel_height;
    const double sideways = locate_sideways + grid_.walker.radius;
    const Bounds box{point - dvec3(sideways, locate_below, sideways), point + dvec3(sideways, climb, sideways)};
    const std::vector<Cell*> cells = footholds_near(box);

    Spot spot;
    for (const Cell* cell : cells) {
        const std::optional<dvec2> nearest = nearest_footing(*cell, plan(point));
        const double aside = nearest ? glm::distance(*nearest, plan(point)) : infinity;
        if (aside > sideways) continue;
        const double height = cell->height_at(*nearest);
        const double cost = aside + locate_height_cost * std::abs(point.y - height);
        if (height >= box.low.y && height <= box.high.y && cost < spot.cost)
            spot = {raised(*nearest, height), {}, cost};
    }
    if (spot.cost == infinity) return spot;
    const dvec2 found = plan(spot.position);
    for (Cell* cell : cells)
        if (!inside(cell->corners, found, found).empty() && std::abs(cell->height_at(found) - spot.position.y) <= climb)
            spot.cells.push_back(cell);
    return spot;
}

void WalkMesh::link_border(Cell& cell, const dvec2& start, const dvec2& end) {
    const HalfPlane own_side = left_of(start, end);
    for (Cell& other : tile(cell.tile - ivec2(glm::round(own_side.normal)))) {
        const std::vector<int>& across = other.patch->polygons()[other.polygon].neighbours;
        for (std::size_t edge = 0; edge < across.size(); ++edge) {
            const dvec2 other_end = plan(other.corners[edge]);
            const dvec2 other_start = plan(other.corners[(edge + 1) % across.size()]);
            if (across[edge] != Patch::tile_border || std::abs(own_side.height_of(other_start)) > touching ||
                std::abs(own_side.height_of(other_end)) > touching)
                continue;
            const dvec2 first = glm::mix(start, end, nearest_along(start, end, other_start));
            const dvec2 last = glm::mix(start, end, nearest_along(start, end, other_end));
            const dvec2 middle = (first + last) / 2.0;
            if (glm::distance(first, last) > touching &&
                std::abs(cell.height_at(middle) - other.height_at(middle)) < grid_.walker.height / 2)
                cell.gates.emplace_back(first, last, &other);
        }
    }
}

void WalkMesh::link(Cell& cell) {
    if (cell.linked || cell.kind == Cell::Kind::threshold_in) return;
    cell.linked = true;
    if (cell.kind == Cell::Kind::threshold_out) return join_facing(cell);
    cell.gates.clear();
    cell.barriers.clear();
    cell.posts.clear();
    const std::vector<int>& across = cell.patch->polygons()[cell.polygon].neighbours;
    for (std::size_t edge = 0; edge < across.size(); ++edge) {
        const dvec2 start = plan(cell.corners[edge]);
        const dvec2 end = plan(cell.corners[(edge + 1) % across.size()]);
        if (start == end || across[edge] == Patch::wall) continue;
        if (across[edge] == Patch::tile_border)
            link_border(cell, start, end);
        else
            cell.gates.emplace_back(start, end, &cell - cell.polygon + across[edge]);
    }
    const Bounds bounds = bounds_of(cell);
    for (Doorway& doorway : doorways_)
        if (overlaps(doorway.bounds, bounds)) join_doorway(cell, doorway);
}

} // namespace fold::navigation
