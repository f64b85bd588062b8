#include "core/log.hpp"
#include "navigation/ground.hpp"
#include "topology/straddling.hpp"

#include <foldspace/navigation/agents.hpp>
#include <foldspace/scene/simulation_components.hpp>

#include <fmt/core.h>

#include <cmath>
#include <deque>
#include <utility>

namespace fold {
namespace {

constexpr double plan_seconds = 1;
/// How often it may plan for a target that moves, and how far the target must have.
constexpr double chase_seconds = 0.2;
constexpr double chase_distance = 0.25;
/// Each try at a plan builds one tile, which spreads the first building of a mesh over many steps. After this many the
/// target is probably out of reach on a vast ground, and the agent tries only every `plan_seconds`.
constexpr int eager_tries = 256;
constexpr double turn_seconds = 0.12;
/// An agent this near to the first point of its path is at it.
constexpr double arrived_share_of_height = 1.0 / 8;

dmat4 space_from_ground(const Scene& scene, ObjectId ground) {
    return scene.contains(ground) ? rigid_pose(scene.pose(ground).space_from_local) : dmat4(1);
}

/// What is kept of one agent between steps.
struct Errand {
    /// Each position is relative to the point's ground, so that a plan rides along with it.
    std::deque<PathPoint> ahead;
    double remaining = 0;
    ObjectId ground;
    dmat4 last_space_from_ground{1};

    double since_plan = infinity;
    int unfinished_tries = 0;
    Place planned_target;
    std::uint64_t planned_portals = 0;
    double authored_size = 1;
    bool warned = false;
};

/// One agent for one step.
class Walk {
public:
    Walk(Scene& scene, const CollisionWorld& world, ObjectId object, Errand& errand)
        : scene_(scene), world_(world), object_(object), agent_(*scene.get<Agent>(object)), errand_(errand) {
        if (const RuntimePose* known = scene.runtime_pose(object)) {
            now_ = *known;
        } else {
            now_.pose = scene.pose(object);
            errand = {.authored_size = size(), .warned = errand.warned};
        }
        if (scene.contains(errand.ground))
            now_.pose.space_from_local = space_from_ground(scene, errand.ground) *
                                         inverse_affine(errand.last_space_from_ground) * now_.pose.space_from_local;
    }

    void plan(Navigation& navigation, double seconds) {
        errand_.since_plan += seconds;
        const ObjectId target = scene_.find(agent_.target);
        if (!target || !scene_.in_world(target)) {
            errand_.ahead.clear();
            errand_.since_plan = infinity;
            return;
        }
        const Place goal = scene_.pose(target).place();
        const bool rerouted = errand_.planned_portals != scene_.version<Portal>();
        if (rerouted) errand_.ahead.clear();
        if (rerouted || goal.space != errand_.planned_target.space) errand_.unfinished_tries = 0;
        if (!rerouted && errand_.since_plan < seconds_between_plans(goal)) return;
        errand_.since_plan = 0;
        errand_.planned_target = goal;
        errand_.planned_portals = scene_.version<Portal>();

        const auto path = navigation.find_path(
            scene_, world_,
            {.from = now_.pose.place(), .to = goal, .walker = walker_of(agent_), .scale = scale(), .max_new_tiles = 1});
        if (!path && path.error().code == "path-unfinished") {
            ++errand_.unfinished_tries;
            return;
        }
        errand_.unfinished_tries = 0;
        errand_.ahead.clear();
        if (path)
            adopt(*path);
        else if (!std::exchange(errand_.warned, true))
            log_warning(fmt::format("The agent \"{}\" stands still. {}", scene_.id(object_), path.error().message));
    }

    void advance(double seconds) {
        double stride = std::min(agent_.speed * seconds, errand_.remaining - agent_.stop_distance);
        dvec3 heading{0};
        while (stride > 0 && !errand_.ahead.empty()) {
            const PathPoint next = errand_.ahead.front();
            const dvec3 offset = transform_point(space_from_ground(scene_, next.ground), next.place.position) -
                                 now_.pose.place().position;
            const double length = glm::length(offset) / scale();
            const double taken = std::min(length, stride);
            if (length > 0) now_.pose.space_from_local[3] += dvec4(offset * (taken / length), 0);
            if (length > 1e-3) heading = offset;
            stride -= taken;
            errand_.remaining -= taken;
            if (taken < length) break;
            errand_.ahead.pop_front();
            if (next.enters) cross(next.enters, heading);
        }
        face(heading, seconds);
    }

    void publish() {
        const Topology& topology = world_.topology();
        const OpeningIndex opening = straddled_opening(topology, waist(), 2 * agent_.radius * scale());
        now_.straddles = opening == no_opening ? ObjectId{} : topology[opening].portal;
        errand_.last_space_from_ground = space_from_ground(scene_, errand_.ground);
        if (const RuntimePose* known = scene_.runtime_pose(object_); known == nullptr || *known != now_)
            scene_.set_runtime_pose(object_, now_);
    }

private:
    double size() const { return glm::length(dvec3(now_.pose.space_from_local[1])); }
    /// What resizing openings have made of it. The object's own scale does not change the `Agent`'s sizes.
    double scale() const { return errand_.authored_size > 0 ? size() / errand_.authored_size : 1; }

    dvec3 up() const {
        return errand_.ground ? dvec3(space_from_ground(scene_, errand_.ground)[1])
                              : navigation::up_in(scene_, now_.pose.space);
    }

    Place waist() const { return {now_.pose.place().position + up() * (scale() * agent_.height / 2), now_.pose.space}; }

    double seconds_between_plans(const Place& goal) const {
        if (errand_.unfinished_tries > 0) return errand_.unfinished_tries < eager_tries ? 0 : plan_seconds;
        const bool target_moved =
            goal.space != errand_.planned_target.space ||
            glm::distance(goal.position, errand_.planned_target.position) > chase_distance * scale();
        return target_moved ? chase_seconds : plan_seconds;
    }

    void adopt(const Path& path) {
        if (!path.found) return;
        errand_.ground = path.points.front().ground;
        const double to_first = glm::distance(path.points.front().place.position, now_.pose.place().position) / scale();
        const bool at_first = to_first < agent_.height * arrived_share_of_height && !path.points.front().enters;
        errand_.remaining = path.length + (at_first ? 0 : to_first);
        errand_.ahead.assign(path.points.begin() + (at_first ? 1 : 0), path.points.end());
        for (PathPoint& point : errand_.ahead)
            point.place.position =
                transform_point(inverse_affine(space_from_ground(scene_, point.ground)), point.place.position);
    }

    void cross(ObjectId portal, dvec3& heading) {
        const Topology& topology = world_.topology();
        const OpeningIndex entry = topology.find(portal);
        if (entry == no_opening || errand_.ahead.empty() || !reached(topology[entry])) {
            errand_.ahead.clear();
            errand_.since_plan = infinity;
            return;
        }
        now_.last_transition = topology[entry].exit_from_entry;
        now_.pose = {now_.last_transition * now_.pose.space_from_local, topology.exit_of(entry).space};
        ++now_.crossings;
        heading = transform_vector(now_.last_transition, heading);
        errand_.ground = errand_.ahead.front().ground;
    }

    /// Whether an opening is still where the plan had it.
    bool reached(const Opening& entry) const {
        const dvec3 local = transform_point(entry.opening_from_space, waist().position);
        return entry.admits(Traveller::body) && entry.space == now_.pose.space &&
               std::abs(local.z) <= agent_.radius * scale() && entry.outline_holds(dvec2(local));
    }

    void face(const dvec3& heading, double seconds) {
        const dvec3 level = heading - up() * glm::dot(heading, up());
        if (glm::length(level) < 1e-6) return;
        Transform transform = to_transform(now_.pose.space_from_local);
        transform.rotation =
            glm::slerp(transform.rotation, look_rotation(level, up()), 1 - std::exp(-seconds / turn_seconds));
        now_.pose.space_from_local = to_matrix(transform);
    }

    Scene& scene_;
    const CollisionWorld& world_;
    ObjectId object_;
    Agent agent_;
    Errand& errand_;
    RuntimePose now_;
};

} // namespace

struct Agents::State {
    Navigation navigation;
    std::uint64_t scene = 0;
    std::unordered_map<ObjectId, Errand> errands;
};

Agents::Agents() : state_(std::make_unique<State>()) {}
Agents::Agents(Agents&&) noexcept = default;
Agents& Agents::operator=(Agents&&) noexcept = default;
Agents::~Agents() = default;

void Agents::step(Scene& scene, const CollisionWorld& world, double seconds) {
    if (std::exchange(state_->scene, scene.identity()) != scene.identity()) state_->errands.clear();
    std::erase_if(state_->errands, [&](const auto& entry) {
        const bool gone = scene.get<Agent>(entry.first) == nullptr;
        if (gone && scene.contains(entry.first)) scene.clear_runtime_pose(entry.first);
        return gone;
    });
    if (!(seconds > 0) || !std::isfinite(seconds)) return;
    const std::vector<ObjectId> agents(scene.with<Agent>().begin(), scene.with<Agent>().end());
    for (const ObjectId object : agents) {
        if (!scene.in_world(object) || scene.get<Body>(object)) continue;
        const auto [entry, fresh] = state_->errands.try_emplace(object);
        if (fresh) entry->second.authored_size = std::abs(scene.transform(object).scale.y);
        Walk walk(scene, world, object, entry->second);
        walk.plan(state_->navigation, seconds);
        walk.advance(seconds);
        walk.publish();
    }
}

Navigation& Agents::navigation() {
    return state_->navigation;
}

} // namespace fold
