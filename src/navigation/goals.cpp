#include "navigation/goals.hpp"

#include "navigation/doorways.hpp"

#include <unordered_set>

namespace fold::navigation {
namespace {

constexpr double goal_reach = 2;
/// A goal in the air stands for what is under it, as far as this below.
constexpr double deepest_drop = 4;
/// A goal that lies on a surface is looked at from this far above it.
constexpr double goal_lift = 0.05;
/// An ending this near is the goal itself.
constexpr double at_goal = 0.01;
/// Of the walker's radius: how well a mesh knows a distance, and how far apart two endings are if they are not one.
constexpr double distance_error_share = 0.5;
constexpr double apart_share = 2;
constexpr std::size_t most_cells_ruled_out = 512;

bool is_part_of(const Scene& scene, ObjectId object, ObjectId whole) {
    for (; whole && object; object = scene.parent(object))
        if (object == whole) return true;
    return false;
}

/// The endings on one mesh.
class EndingSearch {
public:
    EndingSearch(WalkMesh& mesh, const Scene& scene, const PathQuery& query)
        : mesh_(mesh), climb_(mesh.grid().walker.step_height + 2 * mesh.grid().voxel_height),
          goal_(transform_point(mesh.mesh_from_space(), query.to.position) + dvec3(0, goal_lift, 0)) {
        constexpr double tallest = 1e9;
        const dvec3 reach(goal_reach, tallest, goal_reach);
        others_ = mesh.triangles_near({goal_ - reach, goal_ + reach});
        const std::vector<ObjectId> own = solids_round(others_, goal_);
        std::erase_if(others_, [&](const Triangle& triangle) {
            return std::ranges::count(own, triangle.object) != 0 || is_part_of(scene, triangle.object, query.goal);
        });
        const dvec3 drop(0, -deepest_drop - goal_lift, 0);
        resting_ = goal_ + drop * first_hit(others_, goal_, drop).value_or(goal_lift / -drop.y);
    }

    void add_to(std::vector<Ending>& endings) {
        const Bounds box{resting_ - dvec3(goal_reach, deepest_drop, goal_reach), resting_ + goal_reach};
        for (const Cell* cell : mesh_.footholds_near(box)) {
            const std::optional<dvec2> nearest = nearest_footing(*cell, plan(resting_));
            if (!nearest || glm::distance(*nearest, plan(resting_)) > goal_reach) continue;
            const dvec3 ground = raised(*nearest, cell->height_at(*nearest));
            const double aside = glm::distance(*nearest, plan(resting_));
            const double above = std::abs(ground.y - resting_.y);
            const bool stands_on_it = aside < at_goal && above <= climb_;
            const double distance = stands_on_it ? aside : std::hypot(aside, above);
            if (distance <= goal_reach && (stands_on_it || in_view_of(ground)))
                endings.push_back({{transform_point(mesh_.space_from_mesh(), ground), mesh_.space()}, distance, cell});
        }
    }

private:
    /// The line goes out level and then down, so that the table that a goal lies on is not between.
    bool in_view_of(const dvec3& ground) const {
        const dvec3 knee = ground + dvec3(0, climb_, 0);
        const dvec3 corner = raised(plan(ground), std::max(goal_.y, knee.y));
        return !first_hit(others_, goal_, corner - goal_) && !first_hit(others_, corner, knee - corner);
    }

    WalkMesh& mesh_;
    double climb_;
    dvec3 goal_;
    dvec3 resting_{0};
    std::vector<Triangle> others_;
};

} // namespace

std::vector<Ending> endings_for(Atlas& atlas, const PathQuery& query, double scale) {
    std::vector<Ending> all;
    for (WalkMesh* mesh : atlas.meshes(query.to.space, scale)) EndingSearch(*mesh, atlas.scene(), query).add_to(all);
    std::ranges::stable_sort(all, {}, &Ending::distance);
    std::vector<Ending> apart;
    for (const Ending& ending : all) {
        const auto is_beside = [&](const Ending& nearer) {
            const dvec3 offset =
                transform_vector(ending.cell->mesh->mesh_from_space(), ending.place.position - nearer.place.position);
            return nearer.cell->mesh == ending.cell->mesh && std::abs(offset.y) <= query.walker.step_height &&
                   glm::length(offset) < apart_share * query.walker.radius;
        };
        if (std::ranges::none_of(apart, is_beside)) apart.push_back(ending);
    }
    return apart;
}

std::vector<Ending> take_nearest(std::vector<Ending>& endings) {
    const Ending& nearest = endings.front();
    const double error =
        nearest.distance < at_goal ? 0 : distance_error_share * nearest.cell->mesh->grid().walker.radius;
    const auto end = std::ranges::upper_bound(endings, nearest.distance + error, {}, &Ending::distance);
    std::vector<Ending> taken(endings.begin(), end);
    endings.erase(endings.begin(), end);
    return taken;
}

void rule_out(const Ending& unreachable, std::vector<Ending>& endings) {
    // A search that fails has linked the cells round its goal, or never came near them.
    std::vector<const Cell*> joined{unreachable.cell};
    std::unordered_set<const Cell*> known{unreachable.cell};
    for (std::size_t next = 0; next < joined.size() && joined.size() < most_cells_ruled_out; ++next) {
        if (!joined[next]->linked) continue;
        for (const Gate& gate : joined[next]->gates)
            if (known.insert(gate.target).second) joined.push_back(gate.target);
    }
    std::erase_if(endings, [&](const Ending& ending) { return known.contains(ending.cell); });
}

} // namespace fold::navigation
