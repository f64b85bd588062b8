#pragma once

#include "navigation/plan_geometry.hpp"

#include <foldspace/navigation/navigation.hpp>

#include <mutex>

namespace fold::navigation {

/// The voxels and tiles that suit a walker.
struct Grid {
    static constexpr int tile_voxels = 128;

    explicit Grid(const Walker& size);

    double tile_size() const { return tile_voxels * voxel; }
    ivec2 tile_of(const dvec2& point) const;
    /// Where a tile's triangles lie. It is wider than the tile, and as tall as a world can be.
    Bounds surroundings(const ivec2& tile) const;

    Walker walker;
    double voxel;
    double voxel_height;
    int radius_voxels;
    int border_voxels;
};

/// The polygons of one tile, or of one of its storeys where empty air parts them. Recast makes them, and Detour holds
/// their surface. Each patch has coordinates of its own, so that single precision is enough anywhere.
class Patch {
public:
    static constexpr int wall = -1;
    static constexpr int tile_border = -2;

    struct Polygon {
        std::vector<dvec3> corners;  ///< Counter-clockwise from above. Those of neighbours are exactly equal in plan.
        std::vector<int> neighbours; ///< Across the edge from each corner: a polygon's index, a wall or a tile border.
        bool level = false;
    };

    struct Surface;

    /// The surfaces that one grid's tiles have had. Tiles of a plain, or along a straight wall, are alike, and are made
    /// only once. Threads may share it.
    class Patterns {
    public:
        /// Null stands for a storey with no ground.
        std::optional<std::shared_ptr<const Surface>> find(std::size_t key);
        void add(std::size_t key, std::shared_ptr<const Surface> surface);

    private:
        std::mutex mutex_;
        std::unordered_map<std::size_t, std::shared_ptr<const Surface>> surfaces_;
    };

    /// The walkable patches among a tile's triangles.
    static Result<std::vector<std::unique_ptr<Patch>>> build(const Grid& grid, const ivec2& tile,
                                                             std::span<const Triangle> triangles, Patterns& patterns);

    Patch(std::shared_ptr<const Surface> surface, const Grid& grid, const ivec2& tile, const dvec3& origin);

    std::span<const Polygon> polygons() const { return polygons_; }
    double height_at(std::size_t polygon, const dvec2& point) const;

private:
    std::shared_ptr<const Surface> surface_;
    dvec3 origin_;
    std::vector<Polygon> polygons_;
};

} // namespace fold::navigation
