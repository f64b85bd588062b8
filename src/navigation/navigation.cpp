#include "navigation/checks.hpp"
#include "navigation/goals.hpp"
#include "navigation/islands.hpp"
#include "navigation/search.hpp"

#include <foldspace/core/profile.hpp>

#include <fmt/core.h>

#include <cmath>

namespace fold {

using namespace navigation;

namespace {

constexpr double height_sample_spacing = 0.25;
constexpr double height_tolerance = 0.08;
constexpr std::size_t max_listed_tiles = 4096;

/// Turns legs into points, keeping of each straight line only what it needs to follow the ground.
class PathWriter {
public:
    void add(const Leg& leg) {
        if (leg.turns) flush();
        mesh_ = leg.cell->mesh;
        const double length = glm::distance(leg.from, leg.to);
        const int steps = leg.cell->level() ? 1 : 1 + static_cast<int>(length / height_sample_spacing);
        for (int step = 0; step <= steps; ++step) {
            const dvec2 point = glm::mix(leg.from, leg.to, static_cast<double>(step) / steps);
            if (line_.empty() || glm::distance(plan(line_.back()), point) > 100 * touching)
                line_.push_back(raised(point, leg.cell->height_at(point)));
        }
    }

    void enter(ObjectId portal) {
        flush();
        path_.points.back().enters = portal;
        path_.portals.push_back(portal);
        line_.clear();
    }

    Path finish() {
        flush();
        path_.found = true;
        return std::move(path_);
    }

private:
    void write(const dvec3& point) {
        if (!path_.points.empty() && !path_.points.back().enters) path_.length += glm::distance(last_, point);
        last_ = point;
        path_.points.push_back(
            {{transform_point(mesh_->space_from_mesh(), point), mesh_->space()}, {}, mesh_->mover()});
    }

    void write_after_first(std::span<const dvec3> line) {
        std::size_t farthest = 0;
        double error = height_tolerance;
        for (std::size_t index = 1; index + 1 < line.size(); ++index) {
            const double along = nearest_along(plan(line.front()), plan(line.back()), plan(line[index]));
            const double off = std::abs(line[index].y - std::lerp(line.front().y, line.back().y, along));
            if (off <= error) continue;
            error = off;
            farthest = index;
        }
        if (farthest == 0) return write(line.back());
        write_after_first(line.first(farthest + 1));
        write_after_first(line.subspan(farthest));
    }

    void flush() {
        if (line_.empty()) return;
        if (path_.points.empty() || path_.points.back().enters) write(line_.front());
        if (line_.size() > 1) write_after_first(line_);
        line_.erase(line_.begin(), line_.end() - 1);
    }

    Path path_;
    const WalkMesh* mesh_ = nullptr;
    std::vector<dvec3> line_;
    dvec3 last_{0};
};

Path path_along(std::span<const Leg> legs) {
    if (legs.empty()) return {};
    PathWriter writer;
    for (std::size_t index = 0; index < legs.size(); ++index) {
        writer.add(legs[index]);
        if (legs[index].cell->kind == Cell::Kind::threshold_in && index + 1 < legs.size())
            writer.enter(legs[index].cell->doorway->portal);
    }
    return writer.finish();
}

/// One query, which may take a search for each place where its walk could end.
class Expedition {
public:
    Expedition(Atlas& atlas, const Scene& scene, const CollisionWorld& world, const PathQuery& query)
        : atlas_(atlas), scene_(scene), world_(world), query_(query), built_before_(atlas.tiles_built()) {}

    Result<Path> run() {
        std::vector<double> scales = scales_within_reach(world_.topology(), query_.scale);
        if (scales.empty()) scales.push_back(query_.scale);
        for (const double scale : scales) {
            begin();
            std::vector<Ending> endings = endings_for(atlas_, query_, scale);
            if (const Result<> ended = atlas_.end(); !ended) return fail(ended.error());
            if (Result<Path> path = best_of(std::move(endings)); !path || path->found) return path;
        }
        return Path{};
    }

private:
    void begin() {
        atlas_.begin(scene_, world_, query_.walker, query_.max_new_tiles - (atlas_.tiles_built() - built_before_));
    }

    Result<Path> walk_to(const Place& place) {
        PathQuery query = query_;
        query.to = place;
        begin();
        const auto legs = search(atlas_, query);
        if (const Result<> ended = atlas_.end(); !ended) return fail(ended.error());
        return legs.map([](const std::vector<Leg>& found) { return path_along(found); });
    }

    /// The shortest walk to any of the nearest endings that can be reached.
    Result<Path> best_of(std::vector<Ending> endings) {
        Path best;
        while (!best.found && !endings.empty()) {
            for (std::vector<Ending> equals = take_nearest(endings); !equals.empty();) {
                const Ending ending = equals.front();
                equals.erase(equals.begin());
                // The search tries the place at every size that the walker can come in.
                if (std::ranges::count(failed_, ending.place) != 0) continue;
                Result<Path> path = walk_to(ending.place);
                if (!path) return path;
                if (path->found && (!best.found || path->length < best.length))
                    best = std::move(*path);
                else if (!path->found) {
                    failed_.push_back(ending.place);
                    rule_out(ending, equals);
                    rule_out(ending, endings);
                }
            }
        }
        return best;
    }

    Atlas& atlas_;
    const Scene& scene_;
    const CollisionWorld& world_;
    const PathQuery& query_;
    std::size_t built_before_;
    std::vector<Place> failed_;
};

} // namespace

Walker walker_of(const Agent& agent) {
    return {agent.radius, agent.height, std::min(Walker{}.step_height, agent.height / 2)};
}

struct Navigation::State {
    Atlas atlas;
};

Navigation::Navigation() : state_(std::make_unique<State>()) {}
Navigation::Navigation(Navigation&&) noexcept = default;
Navigation& Navigation::operator=(Navigation&&) noexcept = default;
Navigation::~Navigation() = default;

Result<Path> Navigation::find_path(const Scene& scene, const CollisionWorld& world, const PathQuery& query) {
    const ProfileSpan span("find a path");
    if (const auto usable = check_walker(query.walker, query.scale); !usable) return fail(usable.error());
    if (!std::isfinite(glm::length(query.from.position) + glm::length(query.to.position)) ||
        !scene.has_space(query.to.space))
        return Path{};
    return Expedition(state_->atlas, scene, world, query).run();
}

Result<std::vector<WalkablePolygon>> Navigation::polygons(const Scene& scene, const CollisionWorld& world,
                                                          const Place& around, double distance, const Walker& walker) {
    if (const auto usable = check_walker(walker); !usable) return fail(usable.error());
    Atlas& atlas = state_->atlas;
    atlas.begin(scene, world, walker, max_listed_tiles);
    std::vector<WalkablePolygon> found;
    for (WalkMesh* mesh : atlas.meshes(around.space, 1)) {
        const dvec3 centre = transform_point(mesh->mesh_from_space(), around.position);
        const double reach = std::min(distance, mesh->grid().tile_size() * (std::sqrt(max_listed_tiles) / 2 - 1));
        const Bounds box{centre - reach, centre + reach};
        std::vector<Cell*> cells = mesh->cells_near(box);
        for (Doorway& doorway : mesh->doorways())
            if (overlaps(doorway.bounds, box))
                for (Threshold& threshold : mesh->thresholds(doorway)) cells.push_back(&threshold.in);
        for (const Cell* cell : cells) {
            found.push_back({around.space, cell->corners});
            for (dvec3& corner : found.back().corners) corner = transform_point(mesh->space_from_mesh(), corner);
        }
    }
    if (const auto ended = atlas.end(); !ended) return fail(ended.error());
    return found;
}

std::size_t Navigation::tiles_built() const {
    return state_->atlas.tiles_built();
}

} // namespace fold
