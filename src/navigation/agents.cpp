#include "collision/footing.hpp"
#include "core/log.hpp"
#include "navigation/avoidance.hpp"
#include "navigation/ground.hpp"
#include "navigation/state.hpp"
#include "topology/straddling.hpp"

#include <foldspace/core/profile.hpp>
#include <foldspace/scene/simulation_components.hpp>

#include <fmt/core.h>

#include <cmath>
#include <utility>

namespace fold {
namespace {

using navigation::Errand;
using navigation::Figure;

constexpr double plan_seconds = 1;
/// How often it may plan for a target that moves, and how far the target must have.
constexpr double chase_seconds = 0.2;
constexpr double chase_distance = 0.25;
/// Agents take turns, so that a step seldom has two plans to make. None waits longer than this for its turn.
constexpr double longest_turn_wait = 0.1;
/// Each try at a plan may cover a few more tiles, which workers have built meanwhile. After so many tries the target is
/// probably out of reach on a vast ground, and the agent tries for only one more every `plan_seconds`.
constexpr double retry_seconds = 0.1;
constexpr std::uint32_t more_tiles_a_try = 6;
constexpr std::uint32_t eager_tries = 40;
/// In its radii: how far ahead it looks, and how far it may walk on a new plan before it believes a wall over that.
constexpr double look_ahead_radii = 2.5;
constexpr double trusting_radii = 0.3;
/// Within so many radii of its target, it waits for whatever is in its way and does not go round.
constexpr double waiting_radii = 4;
constexpr std::array detour_degrees{20.0, 40.0, 60.0, 80.0, 100.0};
/// Two that have stood in each other's way for so long squeeze past, for so long.
constexpr double patience_seconds = 2;
constexpr double squeeze_seconds = 1.5;
constexpr double fastest_fall = 60;
/// A mesh knows heights to about this share of a walker's height.
constexpr double height_error_share = 0.1;
/// The cosine of the steepest ground that bears it, which is more than any that a mesh has.
constexpr double least_upward = 0.4;
constexpr double turn_seconds = 0.12;
/// An agent this near to the first point of its path is at it.
constexpr double arrived_share_of_height = 1.0 / 8;

dmat4 space_from_ground(const Scene& scene, ObjectId ground) {
    return scene.contains(ground) ? rigid_pose(scene.pose(ground).space_from_local) : dmat4(1);
}

/// The agent's target must be in the scene.
PathQuery query_for(const Scene& scene, ObjectId object, const Place& from, double scale, const Errand& errand) {
    const Agent& agent = *scene.get<Agent>(object);
    const ObjectId target = scene.find(agent.target);
    return {.from = from,
            .to = scene.pose(target).place(),
            .walker = walker_of(agent),
            .scale = scale,
            .max_visited_tiles = errand.tile_budget,
            .goal = target};
}

/// One agent for one step.
class Walk {
public:
    Walk(Scene& scene, const CollisionWorld& world, Agents::State& state, navigation::Throng& throng, ObjectId object)
        : scene_(scene), world_(world), state_(state), throng_(throng), object_(object),
          agent_(*scene.get<Agent>(object)), errand_(state.errands[object]),
          scale_(collision::resizing_of(scene, object)) {
        const RuntimePose* known = scene.runtime_pose(object);
        now_ = known != nullptr ? *known : RuntimePose{scene.pose(object)};
        if (known == nullptr || known->pose != errand_.shown)
            errand_ = {.tile_budget = errand_.tile_budget, .warned = errand_.warned};
        if (scene.contains(errand_.ground))
            now_.pose.space_from_local = space_from_ground(scene, errand_.ground) *
                                         inverse_affine(errand_.last_space_from_ground) * now_.pose.space_from_local;
    }

    void run(double seconds) {
        if (stand(seconds)) {
            plan(seconds);
            walk(seconds);
        }
        errand_.pace = walked_ / seconds;
        publish();
    }

private:
    std::optional<collision::Footing> footing_at(const dvec3& offset, double radius, double drop) const {
        const Place middle{waist().position + offset, now_.pose.space};
        const double half_height = agent_.height * scale_ / 2;
        collision::Convex trunk =
            collision::Convex::sphere(middle.position, std::min(agent_.radius * scale_, half_height));
        trunk.axes[1] = up() * (half_height - trunk.radius);
        std::vector<const Opening*> straddled;
        const double slack = height_error_share * agent_.height * scale_;
        collision::find_straddled(world_, middle, {&trunk, 1}, slack, now_.straddles, straddled);
        const collision::Sole sole{middle, up(), half_height, radius, step_height() + slack, drop, least_upward};
        return collision::find_footing(world_, sole, straddled, {.bodies = false, .ignore = object_});
    }

    /// Rides the ground or falls. Returns whether it is on its feet.
    bool stand(double seconds) {
        const dvec3 gravity = collision::gravity_in(world_, now_.pose.space) * scale_;
        const double slack = height_error_share * agent_.height * scale_;
        dvec3 velocity = errand_.velocity + gravity * seconds;
        velocity *= std::min(fastest_fall * scale_ / glm::length(velocity), 1.0);
        const double sinking = -glm::dot(velocity, up()) * seconds;
        const auto footing =
            footing_at(dvec3(0), agent_.radius * scale_, errand_.falling ? sinking : step_height() + slack);
        if (footing && (!errand_.falling || sinking >= 0)) {
            const bool lands = std::exchange(errand_.falling, false);
            errand_.velocity = dvec3(0);
            if (!errand_.ground && footing->through == nullptr) ride(*footing, seconds);
            if (lands || (errand_.ahead.empty() && std::abs(footing->height) > slack)) shift(up() * footing->height);
            if (lands) face(any_way_forward(), infinity);
            return true;
        }
        if (gravity == dvec3(0)) return true;
        errand_.forget_plan();
        errand_.ground = {};
        errand_.falling = true;
        errand_.velocity = velocity;
        fall(velocity * seconds);
        return false;
    }

    /// For ground that moves but has no mesh of its own, such as a lift that a script moves.
    void ride(const collision::Footing& footing, double seconds) {
        const collision::Twist ground = collision::velocity_of(world_, footing.object, footing.part);
        if (ground.still()) return;
        const dvec3 feet = now_.pose.place().position;
        const dvec3 carried = ground.carry(feet, seconds) - feet;
        shift(carried);
        for (PathPoint& point : errand_.ahead) {
            if (point.enters) break;
            point.place.position += carried;
        }
    }

    void fall(dvec3 step) {
        const collision::Convex core = collision::Convex::sphere(waist().position, agent_.radius * scale_ / 2);
        if (const auto met =
                collision::sweep_shape(world_, core, now_.pose.space, step, {.bodies = false, .ignore = object_})) {
            step *= met->hit.t;
            errand_.velocity -= met->normal * std::min(glm::dot(errand_.velocity, met->normal), 0.0);
        }
        Place middle = waist();
        shift(step);
        for (const collision::Passage& passage : collision::travel(world_, middle, step, 0, now_.straddles)) {
            errand_.velocity = transform_vector(passage.entry->exit_from_entry, errand_.velocity);
            go_through(*passage.entry);
        }
        // It falls upright, however it came out.
        face(any_way_forward(), infinity);
        now_.pose.space_from_local[3] = dvec4(middle.position - up() * (scale_ * agent_.height / 2), 1);
    }

    void plan(double seconds) {
        errand_.since_plan = std::min(errand_.since_plan + seconds, Errand::long_ago);
        const ObjectId target = scene_.find(agent_.target);
        if (!target || !scene_.in_world(target)) return errand_.forget_plan();
        const Place goal = scene_.pose(target).place();
        const bool rerouted = errand_.planned_portals != scene_.version<Portal>();
        if (rerouted) errand_.ahead.clear();
        if (rerouted || goal.space != errand_.planned_target.space) errand_.unfinished_tries = 0;
        const double patience = state_.has_planned ? longest_turn_wait : 0;
        if (!rerouted && errand_.since_plan < seconds_between_plans(goal) + patience) return;
        errand_.since_plan = 0;
        errand_.planned_target = goal;
        errand_.planned_portals = scene_.version<Portal>();

        state_.has_planned = true;
        const auto path =
            state_.navigation.find_path(scene_, world_, query_for(scene_, object_, now_.pose.place(), scale_, errand_));
        if (!path && path.error().code == "path-unfinished") {
            errand_.tile_budget += ++errand_.unfinished_tries <= eager_tries ? more_tiles_a_try : 1;
            return;
        }
        errand_.strayed = false;
        errand_.unfinished_tries = 0;
        errand_.ahead.clear();
        if (path)
            adopt(*path);
        else if (!std::exchange(errand_.warned, true))
            log_warning(fmt::format("The agent \"{}\" stands still. {}", scene_.id(object_), path.error().message));
    }

    Figure figure() const {
        return {object_, now_.pose.place(), up(), agent_.radius * scale_, agent_.height * scale_, step_height()};
    }

    dvec3 offset_to(const PathPoint& point) const {
        return transform_point(space_from_ground(scene_, point.ground), point.place.position) -
               now_.pose.place().position;
    }

    /// Goes on along its path, round what is in the way, or nowhere.
    void walk(double seconds) {
        const double left_to_go = errand_.remaining - agent_.stop_distance;
        const double stride = std::min(agent_.speed * seconds, left_to_go);
        errand_.squeezing = std::max(errand_.squeezing - seconds, 0.0);
        errand_.blocker = {};
        errand_.arrived = !(stride > 1e-9) || errand_.ahead.empty();
        if (errand_.arrived) return;
        const dvec3 offset = offset_to(errand_.ahead.front());
        const double distance = glm::length(offset);
        if (distance < 1e-6) return advance(stride, seconds);
        const dvec3 direction = offset / distance;
        const double pace = std::min(stride * scale_, distance);
        const navigation::Lookout lookout(scene_, world_, throng_, figure(), errand_.ground, errand_.squeezing > 0);

        const bool trusts_plan =
            !errand_.strayed && errand_.since_plan * agent_.speed <= trusting_radii * agent_.radius;
        const bool loses_ground = errand_.strayed && !has_ground(direction * pace);
        if (loses_ground || (!trusts_plan && lookout.meets_wall(direction * pace))) return errand_.forget_plan();
        const double reach =
            std::max(std::min({look_ahead_radii * agent_.radius * scale_, distance, left_to_go * scale_}), pace);
        errand_.blocker = lookout.first_in_the_way(direction * reach);
        if (!errand_.blocker) {
            errand_.waited = 0;
            return advance(stride, seconds);
        }
        const bool waits = is_worth_waiting_for(errand_.blocker);
        if (!waits) grow_impatient(seconds);
        if (!waits && go_round(lookout, direction, stride * scale_, seconds)) return;
        if (!lookout.first_in_the_way(direction * pace)) return advance(stride, seconds);
        errand_.arrived = waits;
    }

    bool has_ground(const dvec3& offset) const {
        return footing_at(offset, agent_.radius * scale_ / 4, step_height()).has_value();
    }

    /// Its target, whatever is beside that, and those who got there first.
    bool is_worth_waiting_for(ObjectId blocker) const {
        if (blocker == scene_.find(agent_.target) || errand_.remaining < waiting_radii * agent_.radius) return true;
        const auto other = state_.errands.find(blocker);
        const Agent* its = scene_.get<Agent>(blocker);
        return other != state_.errands.end() && its != nullptr && other->second.arrived &&
               its->target == agent_.target && !other->second.ahead.empty();
    }

    void grow_impatient(double seconds) {
        const auto other = state_.errands.find(errand_.blocker);
        if (other == state_.errands.end() || other->second.blocker != object_) return;
        errand_.waited += seconds;
        if (errand_.waited > patience_seconds) errand_.squeezing = other->second.squeezing = squeeze_seconds;
    }

    /// Takes a step to one side, by the least turn that is free. It keeps to a side for as long as it can.
    bool go_round(const navigation::Lookout& lookout, const dvec3& direction, double pace, double seconds) {
        const dvec3 level = direction - up() * glm::dot(direction, up());
        if (glm::length(level) < 1e-6) return false;
        const double reach = std::max(look_ahead_radii * agent_.radius * scale_ / 2, pace);
        for (const bool left : {errand_.keeps_left, !errand_.keeps_left}) {
            for (const double degrees : detour_degrees) {
                const dvec3 way = turn_by(up() * glm::radians(left ? degrees : -degrees)) * glm::normalize(level);
                if (lookout.first_in_the_way(way * reach) || lookout.meets_wall(way * pace, true)) continue;
                Place end = waist();
                if (!collision::travel(world_, end, way * pace, 0, now_.straddles).empty() || !has_ground(way * reach))
                    continue;
                const double before = glm::length(offset_to(errand_.ahead.front()));
                const auto footing = footing_at(way * pace, agent_.radius * scale_ / 4, step_height());
                shift(way * pace + up() * (footing ? footing->height : 0));
                errand_.remaining += (glm::length(offset_to(errand_.ahead.front())) - before) / scale_;
                walked_ += pace / scale_;
                errand_.keeps_left = left;
                errand_.strayed = true;
                face(way, seconds);
                return true;
            }
        }
        return false;
    }

    void advance(double stride, double seconds) {
        dvec3 heading{0};
        while (stride > 0 && !errand_.ahead.empty()) {
            const PathPoint next = errand_.ahead.front();
            const dvec3 offset = offset_to(next);
            const double length = glm::length(offset) / scale_;
            const double taken = std::min(length, stride);
            if (length > 0) shift(offset * (taken / length));
            if (length > 1e-3) heading = offset;
            stride -= taken;
            walked_ += taken;
            errand_.remaining -= taken;
            if (taken < length) break;
            errand_.ahead.erase(errand_.ahead.begin());
            if (next.enters) cross(next.enters, heading);
        }
        face(heading, seconds);
    }

    void publish() {
        const Topology& topology = world_.topology();
        const OpeningIndex opening = straddled_opening(topology, waist(), reach());
        now_.straddles = opening == no_opening ? ObjectId{} : topology[opening].portal;
        errand_.last_space_from_ground = space_from_ground(scene_, errand_.ground);
        errand_.shown = now_.pose;
        (void)scene_.set_runtime_pose(object_, now_);
        throng_.move(figure());
    }

    /// How far from its middle any of it may be. A long model, such as an animal's, reaches well past its radius.
    double reach() const {
        double furthest = 2 * agent_.radius * scale_;
        const auto add_model_of = [&](ObjectId object, const dmat4& space_from_object) {
            const auto* shown = scene_.get<ModelInstance>(object);
            if (shown == nullptr || !shown->model || shown->model->bounds.empty()) return;
            const Bounds round_feet = transform_bounds(space_from_object, shown->model->bounds);
            const dvec3 corner = glm::max(glm::abs(round_feet.low), glm::abs(round_feet.high));
            furthest = std::max(furthest, glm::length(corner - glm::abs(up()) * glm::dot(corner, glm::abs(up()))));
        };
        const dmat4 axes(dmat3(now_.pose.space_from_local));
        add_model_of(object_, axes);
        for (const ObjectId child : scene_.children(object_))
            add_model_of(child, axes * to_matrix(scene_.transform(child)));
        return furthest;
    }

    void shift(const dvec3& offset) { now_.pose.space_from_local[3] += dvec4(offset, 0); }
    double step_height() const { return walker_of(agent_).step_height * scale_; }

    dvec3 any_way_forward() const {
        const dvec3 forward = -glm::normalize(dvec3(now_.pose.space_from_local[2]));
        return std::abs(glm::dot(forward, up())) < flush_cosine ? forward : dvec3(now_.pose.space_from_local[1]);
    }

    dvec3 up() const {
        return errand_.ground ? dvec3(space_from_ground(scene_, errand_.ground)[1])
                              : navigation::up_in(scene_, now_.pose.space);
    }

    Place waist() const { return {now_.pose.place().position + up() * (scale_ * agent_.height / 2), now_.pose.space}; }

    double seconds_between_plans(const Place& goal) const {
        if (errand_.unfinished_tries > 0) return errand_.unfinished_tries < eager_tries ? retry_seconds : plan_seconds;
        const bool target_moved =
            goal.space != errand_.planned_target.space ||
            glm::distance(goal.position, errand_.planned_target.position) > chase_distance * scale_;
        return target_moved ? chase_seconds : plan_seconds;
    }

    void adopt(const Path& path) {
        if (!path.found) return;
        errand_.ground = path.points.front().ground;
        const double to_first = glm::distance(path.points.front().place.position, now_.pose.place().position) / scale_;
        const bool at_first = to_first < agent_.height * arrived_share_of_height && !path.points.front().enters;
        errand_.remaining = path.length + (at_first ? 0 : to_first);
        errand_.ahead.assign(path.points.begin() + (at_first ? 1 : 0), path.points.end());
        for (PathPoint& point : errand_.ahead)
            point.place.position =
                transform_point(inverse_affine(space_from_ground(scene_, point.ground)), point.place.position);
    }

    void go_through(const Opening& entry) {
        now_.last_transition = entry.exit_from_entry;
        now_.pose = {now_.last_transition * now_.pose.space_from_local, world_.topology()[entry.partner].space};
        ++now_.crossings;
        scale_ *= entry.scale;
    }

    void cross(ObjectId portal, dvec3& heading) {
        const Topology& topology = world_.topology();
        const OpeningIndex entry = topology.find(portal);
        if (entry == no_opening || errand_.ahead.empty() || !reached(topology[entry])) return errand_.forget_plan();
        go_through(topology[entry]);
        heading = transform_vector(now_.last_transition, heading);
        errand_.ground = errand_.ahead.front().ground;
    }

    /// Whether an opening is still where the plan had it.
    bool reached(const Opening& entry) const {
        const dvec3 local = transform_point(entry.opening_from_space, waist().position);
        return entry.admits(Traveller::body) && entry.space == now_.pose.space &&
               std::abs(local.z) <= agent_.radius * scale_ && entry.outline_holds(dvec2(local));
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
    Agents::State& state_;
    navigation::Throng& throng_;
    ObjectId object_;
    Agent agent_;
    Errand& errand_;
    double
        scale_; ///< What resizing openings have made of it. The object's own scale does not change the `Agent`'s sizes.
    RuntimePose now_;
    double walked_ = 0;
};

} // namespace

Agents::Agents() : state_(std::make_unique<State>()) {}
Agents::Agents(Agents&&) noexcept = default;
Agents& Agents::operator=(Agents&&) noexcept = default;
Agents::~Agents() = default;

void Agents::step(Scene& scene, const CollisionWorld& world, double seconds) {
    const ProfileSpan span("agents");
    State& state = *state_;
    if (std::exchange(state.scene, scene.identity()) != scene.identity()) {
        state.errands.clear();
        state.retired.clear();
    }
    std::erase_if(state.errands, [&](const auto& entry) {
        const bool gone = scene.get<Agent>(entry.first) == nullptr || scene.get<Body>(entry.first) != nullptr;
        if (gone) state.retired.insert(entry.first);
        return gone;
    });
    std::erase_if(state.retired, [&](ObjectId object) {
        return scene.runtime_pose(object) == nullptr || scene.get<Agent>(object) != nullptr ||
               scene.get<Body>(object) != nullptr;
    });
    if (!(seconds > 0) || !std::isfinite(seconds) || scene.with<Agent>().empty()) return;
    std::vector<ObjectId> agents;
    for (const ObjectId object : scene.with<Agent>())
        if (scene.in_world(object) && scene.get<Body>(object) == nullptr) agents.push_back(object);
    // They make way for each other in turn, in an order that a resumed world has too.
    std::ranges::sort(agents, {}, [&](ObjectId object) -> const std::string& { return scene.id(object); });
    navigation::Throng throng(scene, world, agents, seconds);
    state.has_planned = false;
    for (const ObjectId object : agents) Walk(scene, world, state, throng, object).run(seconds);
}

void Agents::prepare(const Scene& scene, const CollisionWorld& world) {
    State& state = *state_;
    if (std::exchange(state.prepared_scene, scene.identity()) == scene.identity()) return;
    for (const ObjectId object : scene.with<Agent>()) {
        const ObjectId target = scene.find(scene.get<Agent>(object)->target);
        if (!target || !scene.in_world(target) || !scene.in_world(object)) continue;
        const auto known = state.errands.find(object);
        const Errand errand = known != state.errands.end() ? known->second : Errand{};
        const double scale = collision::resizing_of(scene, object);
        (void)state.navigation.find_path(scene, world,
                                         query_for(scene, object, scene.pose(object).place(), scale, errand));
    }
}

double Agents::speed(ObjectId agent) const {
    const auto errand = state_->errands.find(agent);
    return errand != state_->errands.end() ? errand->second.pace : 0;
}

Navigation& Agents::navigation() {
    return state_->navigation;
}

} // namespace fold
