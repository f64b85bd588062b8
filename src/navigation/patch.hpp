#pragma once

#include "navigation/plan_geometry.hpp"

#include <foldspace/navigation/navigation.hpp>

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

    /// The walkable patches among a tile's triangles.
    static Result<std::vector<std::unique_ptr<Patch>>> build(const Grid& grid, const ivec2& tile,
                                                             std::span<const Triangle> triangles);

    struct Surface;
    Patch(std::unique_ptr<Surface> surface, std::vector<Polygon> polygons);
    ~Patch();

    std::span<const Polygon> polygons() const { return polygons_; }
    double height_at(std::size_t polygon, const dvec2& point) const;

private:
    std::unique_ptr<Surface> surface_;
    std::vector<Polygon> polygons_;
};

} // namespace fold::navigation
