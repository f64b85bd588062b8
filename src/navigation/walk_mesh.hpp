#pragma once

#include "core/jobs.hpp"
#include "navigation/cell.hpp"
#include "navigation/ground.hpp"

#include <map>

namespace fold::navigation {

/// What meshes need during one call. Tiles are built deep inside a search, so a failure is left here for it to notice.
struct Site {
    const Scene* scene = nullptr;
    const CollisionWorld* world = nullptr;
    std::size_t tiles_built = 0;
    std::size_t tile_limit = 0;
    std::optional<Error> failure;
};

/// A point of the ground, and every cell that holds it.
struct Spot {
    dvec3 position{0};
    std::vector<Cell*> cells;
    double cost = infinity; ///< How far it is from where it was looked for, with height counting for little.
};

/// The navigation mesh of one ground for one walker at one scale. Its coordinates are in the walker's units with +Y up,
/// so that every opening is a rigid map between meshes.
class WalkMesh {
public:
    WalkMesh(Site& site, const Ground& ground, const Walker& walker, double scale);
    WalkMesh(const WalkMesh&) = delete;
    WalkMesh& operator=(const WalkMesh&) = delete;

    /// Whether it is that ground's, with its tiles where a new mesh would have them. So no path depends on what was
    /// asked before.
    bool suits(const Ground& ground) const;
    /// Drops the tiles whose triangles have changed, and the links that depend on those or on openings that have.
    void follow(const Ground& ground, bool topology_changed);

    const Grid& grid() const { return grid_; }
    double scale() const { return scale_; }
    SpaceId space() const { return ground_.pose.space; }
    ObjectId mover() const { return ground_.mover; }
    const dmat4& space_from_mesh() const { return space_from_mesh_; }
    const dmat4& mesh_from_space() const { return mesh_from_space_; }
    const Bounds& bounds() const { return bounds_; }

    /// The polygons of every tile that a box touches.
    std::vector<Cell*> cells_near(const Bounds& box);
    /// Those, and the thresholds of the doorways that it touches.
    std::vector<Cell*> footholds_near(const Bounds& box);
    /// Has workers build the tiles within so many of one, so that they are ready when a search wants them.
    /// Each that is begun is taken from `quota`.
    void prepare_round(const ivec2& at, int reach, int& quota);
    std::vector<Triangle> triangles_near(const Bounds& box) const;
    /// Where someone at a point of the space stands. With no ground there, the spot has no cells.
    Spot locate(const dvec3& point_in_space);
    /// Fills in a polygon's gates, barriers and posts.
    void link(Cell& cell);

    std::span<Doorway> doorways() { return doorways_; }
    Doorway* doorway_of(OpeningIndex opening);
    std::deque<Threshold>& thresholds(Doorway& doorway);

    /// Forgets every link. One made while a tile was missing is wrong.
    void unlink();

private:
    struct Tile {
        std::size_t hash = 0;
        std::vector<std::unique_ptr<Patch>> patches;
        std::vector<Cell> cells;
    };

    using Patches = Result<std::vector<std::unique_ptr<Patch>>>;

    struct Draft {
        ivec2 at{0};
        std::vector<Triangle> triangles;
        Patches patches;
    };

    struct Prepared {
        std::size_t hash = 0;
        BackgroundJob<Patches> job;
    };

    /// Returns whether it has begun one.
    bool prepare(const ivec2& at);
    Patches patches_for(const Draft& draft);
    std::span<Cell> tile(const ivec2& at);
    /// Builds those that are missing, in order, until the site's limit.
    void build_tiles(std::span<const ivec2> wanted);
    void add_tile(Draft draft);
    void link_border(Cell& cell, const dvec2& start, const dvec2& end);
    void follow_openings();

    Site& site_;
    Ground ground_;
    Grid grid_;
    double scale_;
    dmat4 mesh_from_ground_{1};
    dmat4 mesh_from_space_{1};
    dmat4 space_from_mesh_{1};
    Bounds bounds_;
    std::map<std::pair<int, int>, Tile> tiles_;
    std::shared_ptr<Patch::Patterns> patterns_ = std::make_shared<Patch::Patterns>();
    std::map<std::pair<int, int>, Prepared> prepared_;
    dvec2 corner_{0};
    std::vector<Doorway> doorways_; ///< In the order of their openings.
};

} // namespace fold::navigation
