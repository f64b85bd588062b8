#include "navigation/patch.hpp"

#include <foldspace/core/profile.hpp>

#include <DetourNavMesh.h>
#include <DetourNavMeshBuilder.h>
#include <DetourNavMeshQuery.h>
#include <Recast.h>
#include <glm/gtc/type_ptr.hpp>

#include <cmath>

namespace fold::navigation {

struct Patch::Surface {
    std::vector<Polygon> polygons; ///< Their corners count voxels from the patch's origin.
    dtNavMesh mesh;
    dtNavMeshQuery query;
};

namespace {

constexpr int corners_per_polygon = DT_VERTS_PER_POLYGON;
constexpr float outline_error_voxels = 1.1F;
/// Islands smaller than this many voxels, such as the tops of posts, are dropped.
constexpr int min_island_voxels = 24;
constexpr int merge_region_voxels = 4000;
constexpr double height_sample_voxels = 8;
constexpr double voxels_a_radius = 4;
/// Keeps the voxels of a very thin walker from being tiny.
constexpr double most_voxels_a_height = 64;
/// Layers of 4 cm for the default walker.
constexpr double layers_a_height = 42.5;
constexpr int spare_border_voxels = 3;
constexpr double voxels_below_storey = 1.95;
constexpr std::size_t most_patterns = 1024;

template <class T>
using Owned = std::unique_ptr<T, void (*)(T*)>;

/// Triangles whose heights in the tile leave no gap that a walker could stand in.
struct Storey {
    double low = 0;
    double high = 0;
    std::vector<const Triangle*> triangles;
};

std::vector<Storey> storeys_of(const Grid& grid, const ivec2& tile, std::span<const Triangle> triangles) {
    std::vector<std::pair<Bounds, const Triangle*>> parts;
    for (const Triangle& triangle : triangles)
        if (const Bounds part = bounds_inside(triangle, grid.surroundings(tile)); !part.empty())
            parts.emplace_back(part, &triangle);
    std::stable_sort(parts.begin(), parts.end(),
                     [](const auto& left, const auto& right) { return left.first.low.y < right.first.low.y; });
    std::vector<Storey> storeys;
    for (const auto& [part, triangle] : parts) {
        if (storeys.empty() || part.low.y > storeys.back().high + 2 * grid.walker.height)
            storeys.push_back({part.low.y, part.high.y});
        storeys.back().high = std::max(storeys.back().high, part.high.y);
        storeys.back().triangles.push_back(triangle);
    }
    return storeys;
}

template <class T>
std::size_t hash_of_bytes(const std::vector<T>& values) {
    return std::hash<std::string_view>{}({reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T)});
}

/// Recast's steps for one storey. Each returns false when Recast fails.
class Bake {
public:
    Bake(const Grid& grid, const ivec2& tile, const Storey& storey)
        : grid_(grid), tile_(tile), storey_(storey), voxel_(static_cast<float>(grid.voxel)),
          voxel_height_(static_cast<float>(grid.voxel_height)),
          headroom_(static_cast<int>(std::ceil(grid.walker.height / grid.voxel_height))),
          climb_(static_cast<int>(std::ceil(grid.walker.step_height / grid.voxel_height))) {
        // Every tile rounds heights alike, and a floor at a round height is just under the top of its voxel.
        const double base = (std::floor(storey.low / grid.voxel_height) - voxels_below_storey) * grid.voxel_height;
        origin_ = raised(dvec2(tile) * grid.tile_size(), base);
    }

    const dvec3& origin() const { return origin_; }

    /// Names a storey that is nothing but level sheets across all of the tile, which needs no voxels to be known.
    std::optional<std::size_t> plain_key() const {
        const Bounds box = grid_.surroundings(tile_);
        std::vector<float> heights;
        for (const Triangle* triangle : storey_.triangles) {
            const Triangle& corners = *triangle;
            if (corners[0].y != corners[1].y || corners[0].y != corners[2].y) return std::nullopt;
            const bool faces_up = glm::cross(corners[1] - corners[0], corners[2] - corners[0]).y > 0;
            const std::array outline{corners[0], corners[faces_up ? 1 : 2], corners[faces_up ? 2 : 1]};
            for (const double x : {box.low.x, box.high.x})
                for (const double z : {box.low.z, box.high.z})
                    if (inside(outline, {x, z}, {x, z}).empty()) return std::nullopt;
            heights.push_back(static_cast<float>(corners[0].y - origin_.y));
        }
        return hash_of_bytes(heights);
    }

    /// Names what has been rasterised.
    std::size_t voxel_key() const {
        std::vector<std::uint32_t> words;
        for (int column = 0; column < solid_.width * solid_.height; ++column) {
            for (const rcSpan* span = solid_.spans[column]; span != nullptr; span = span->next)
                words.push_back(span->smin | span->smax << RC_SPAN_HEIGHT_BITS | span->area << 2 * RC_SPAN_HEIGHT_BITS);
            words.push_back(0);
        }
        return hash_of_bytes(words);
    }

    bool rasterise() {
        const int side = Grid::tile_voxels + 2 * grid_.border_voxels;
        const vec3 low(raised(dvec2(-grid_.border_voxels * grid_.voxel), 0));
        const double top =
            std::min(storey_.high - origin_.y + grid_.walker.height, RC_SPAN_MAX_HEIGHT * grid_.voxel_height);
        const vec3 high = low + vec3(side * grid_.voxel, top, side * grid_.voxel);
        if (!rcCreateHeightfield(&context_, solid_, side, side, &low.x, &high.x, voxel_, voxel_height_)) return false;
        const double least_upward = std::cos(glm::radians(grid_.walker.max_slope_degrees));
        for (const Triangle* triangle : storey_.triangles) {
            const auto& [first, second, third] = static_cast<const std::array<dvec3, 3>&>(*triangle);
            const dvec3 normal = glm::cross(second - first, third - first);
            const bool walkable = std::abs(normal.y) > least_upward * glm::length(normal);
            const std::array local{vec3(first - origin_), vec3(second - origin_), vec3(third - origin_)};
            if (!rcRasterizeTriangle(&context_, &local[0].x, &local[1].x, &local[2].x,
                                     walkable ? RC_WALKABLE_AREA : RC_NULL_AREA, solid_, 1))
                return false;
        }
        return true;
    }

    bool find_open_space() {
        rcFilterLowHangingWalkableObstacles(&context_, climb_, solid_);
        rcFilterLedgeSpans(&context_, headroom_, climb_, solid_);
        rcFilterWalkableLowHeightSpans(&context_, headroom_, solid_);
        return rcBuildCompactHeightfield(&context_, headroom_, climb_, solid_, open_);
    }

    bool make_polygons() {
        if (open_.spanCount == 0) return true;
        rcContourSet contours;
        return rcErodeWalkableArea(&context_, grid_.radius_voxels, open_) && rcBuildDistanceField(&context_, open_) &&
               rcBuildRegions(&context_, open_, grid_.border_voxels, min_island_voxels, merge_region_voxels) &&
               rcBuildContours(&context_, open_, outline_error_voxels, 0, contours, 0) &&
               (contours.nconts == 0 || rcBuildPolyMesh(&context_, contours, corners_per_polygon, mesh_));
    }

    bool empty() const { return mesh_.npolys == 0; }

    /// Null on failure.
    std::shared_ptr<const Patch::Surface> finish() {
        const Owned<rcPolyMeshDetail> detail(rcAllocPolyMeshDetail(), rcFreePolyMeshDetail);
        if (!rcBuildPolyMeshDetail(&context_, mesh_, open_, static_cast<float>(height_sample_voxels) * voxel_,
                                   2 * voxel_height_, *detail))
            return nullptr;
        // Recast lifts the detail by one voxel.
        for (int index = 0; index < detail->nverts; ++index) detail->verts[3 * index + 1] -= voxel_height_;
        dtNavMeshCreateParams params{.verts = mesh_.verts,
                                     .vertCount = mesh_.nverts,
                                     .polys = mesh_.polys,
                                     .polyFlags = mesh_.flags,
                                     .polyAreas = mesh_.areas,
                                     .polyCount = mesh_.npolys,
                                     .nvp = corners_per_polygon,
                                     .detailMeshes = detail->meshes,
                                     .detailVerts = detail->verts,
                                     .detailVertsCount = detail->nverts,
                                     .detailTris = detail->tris,
                                     .detailTriCount = detail->ntris,
                                     .cs = voxel_,
                                     .ch = voxel_height_};
        rcVcopy(params.bmin, mesh_.bmin);
        rcVcopy(params.bmax, mesh_.bmax);
        unsigned char* data = nullptr;
        int size = 0;
        if (!dtCreateNavMeshData(&params, &data, &size)) return nullptr;
        auto surface = std::make_shared<Patch::Surface>();
        if (dtStatusFailed(surface->mesh.init(data, size, DT_TILE_FREE_DATA))) {
            dtFree(data);
            return nullptr;
        }
        if (dtStatusFailed(surface->query.init(&surface->mesh, 4))) return nullptr;
        for (int index = 0; index < mesh_.npolys; ++index) surface->polygons.push_back(polygon(index, *detail));
        return surface;
    }

private:
    Patch::Polygon polygon(int index, const rcPolyMeshDetail& detail) const {
        Patch::Polygon result;
        const unsigned short* row = &mesh_.polys[index * 2 * corners_per_polygon];
        for (int corner = 0; corner < corners_per_polygon && row[corner] != RC_MESH_NULL_IDX; ++corner) {
            const unsigned short* vertex = &mesh_.verts[3 * row[corner]];
            result.corners.emplace_back(vertex[0], vertex[1], vertex[2]);
            const unsigned short across = row[corners_per_polygon + corner];
            result.neighbours.push_back(across == RC_MESH_NULL_IDX    ? Patch::wall
                                        : (across & DT_EXT_LINK) != 0 ? Patch::tile_border
                                                                      : across);
        }
        result.level = detail.meshes[4 * index + 1] == result.corners.size() &&
                       std::all_of(result.corners.begin(), result.corners.end(),
                                   [&](const dvec3& corner) { return corner.y == result.corners.front().y; });
        return result;
    }

    const Grid& grid_;
    ivec2 tile_;
    const Storey& storey_;
    float voxel_;
    float voxel_height_;
    int headroom_;
    int climb_;
    dvec3 origin_;
    rcContext context_{false};
    rcHeightfield solid_;
    rcCompactHeightfield open_;
    rcPolyMesh mesh_;
};

/// Null for a storey with no ground, and nothing if Recast fails.
std::optional<std::shared_ptr<const Patch::Surface>> surface_of(Bake& bake, Patch::Patterns& patterns) {
    const std::optional<std::size_t> plain = bake.plain_key();
    if (auto known = plain ? patterns.find(*plain) : std::nullopt) return known;
    if (!bake.rasterise()) return std::nullopt;
    const std::size_t key = plain ? *plain : bake.voxel_key();
    if (auto known = patterns.find(key)) return known;
    if (!bake.find_open_space() || !bake.make_polygons()) return std::nullopt;
    std::shared_ptr<const Patch::Surface> surface = bake.empty() ? nullptr : bake.finish();
    if (!bake.empty() && !surface) return std::nullopt;
    patterns.add(key, surface);
    return surface;
}

} // namespace

Grid::Grid(const Walker& size)
    : walker(size), voxel(std::max(size.radius / voxels_a_radius, size.height / most_voxels_a_height)),
      voxel_height(size.height / layers_a_height),
      radius_voxels(static_cast<int>(std::ceil(size.radius / voxel - 1e-9))),
      border_voxels(radius_voxels + spare_border_voxels) {}

ivec2 Grid::tile_of(const dvec2& point) const {
    return ivec2(glm::clamp(glm::floor(point / tile_size()), -1e9, 1e9));
}

Bounds Grid::surroundings(const ivec2& tile) const {
    constexpr double tallest = 1e9;
    const dvec2 corner = dvec2(tile) * tile_size();
    const double border = border_voxels * voxel;
    return {raised(corner - border, -tallest), raised(corner + tile_size() + border, tallest)};
}

std::optional<std::shared_ptr<const Patch::Surface>> Patch::Patterns::find(std::size_t key) {
    const std::scoped_lock lock(mutex_);
    const auto found = surfaces_.find(key);
    if (found == surfaces_.end()) return std::nullopt;
    return found->second;
}

void Patch::Patterns::add(std::size_t key, std::shared_ptr<const Surface> surface) {
    const std::scoped_lock lock(mutex_);
    if (surfaces_.size() == most_patterns) surfaces_.clear();
    surfaces_.emplace(key, std::move(surface));
}

Result<std::vector<std::unique_ptr<Patch>>> Patch::build(const Grid& grid, const ivec2& tile,
                                                         std::span<const Triangle> triangles, Patterns& patterns) {
    const ProfileSpan span("build a tile");
    std::vector<std::unique_ptr<Patch>> patches;
    for (const Storey& storey : storeys_of(grid, tile, triangles)) {
        Bake bake(grid, tile, storey);
        const std::optional<std::shared_ptr<const Surface>> surface = surface_of(bake, patterns);
        if (!surface)
            return fail("navigation-failed", "Recast could not build a tile of the navigation mesh. "
                                             "Give the most intricate models simpler colliders.");
        if (*surface) patches.push_back(std::make_unique<Patch>(*surface, grid, tile, bake.origin()));
    }
    return patches;
}

Patch::Patch(std::shared_ptr<const Surface> surface, const Grid& grid, const ivec2& tile, const dvec3& origin)
    : surface_(std::move(surface)), origin_(origin), polygons_(surface_->polygons) {
    for (Polygon& polygon : polygons_) {
        for (dvec3& corner : polygon.corners) {
            const dvec2 voxels = dvec2(tile) * double{Grid::tile_voxels} + plan(corner);
            corner = raised(voxels * grid.voxel, origin.y + corner.y * grid.voxel_height);
        }
    }
}

double Patch::height_at(std::size_t polygon, const dvec2& point) const {
    const double rough = polygons_[polygon].corners.front().y;
    if (polygons_[polygon].level) return rough;
    const dtNavMesh& mesh = surface_->mesh;
    const vec3 local(raised(point, rough) - origin_);
    vec3 nearest = local;
    surface_->query.closestPointOnPoly(mesh.getPolyRefBase(mesh.getTile(0)) | static_cast<dtPolyRef>(polygon),
                                       glm::value_ptr(local), glm::value_ptr(nearest), nullptr);
    return origin_.y + nearest.y;
}

} // namespace fold::navigation
