// The capsule floats a step's height above a flat sole that finds the ground, so stairs need no case of their own.
#include "collision/footing.hpp"
#include "physics/character_poses.hpp"
#include "physics/character_touches.hpp"

#include <foldspace/physics/character.hpp>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>

namespace fold {
namespace {

using namespace collision;
using physics::Obstacle;
using physics::obstacle_of;
using physics::set_view;
using physics::stride_seconds;
using physics::velocity_at;
using physics::view_of;
using physics::whole_of;

constexpr double pi = std::numbers::pi;
/// The share of a stride by which a time may miss a whole number of them through rounding.
constexpr double stride_tolerance = 1e-4;
constexpr int max_substeps = 1024;
constexpr double max_fall_speed = 60;
/// Rates, per second, at which a difference decays.
constexpr double ground_grip = 14;
constexpr double upright_rate = 5;
constexpr double eye_rate = 14;
constexpr double air_acceleration = 12;
/// How much of the way between standing and crouching it goes in a second.
constexpr double crouch_rate = 6;
/// Of the radius, that of the sole.
constexpr double foot_spread = 0.7;
constexpr double steepest_slope_degrees = 85;
constexpr double least_character_scale = 1e-3;
constexpr double greatest_character_scale = 1e3;
/// A crossing that tips it by more than about 25° takes it off its feet.
constexpr double footing_cosine = 0.9;
/// In half heights, how high it rises out of a floor.
constexpr double floor_exit_rise = 1.3;
constexpr double flying_speed_factor = 2;
constexpr double straddle_margin = 0.01;
/// What slopes by less than about 6° is a floor or a ceiling, and never a wall.
constexpr double least_wall_sine = 0.1;
constexpr int push_out_rounds = 4;
/// What is this near is touched, and what is nearer than the next holds it.
constexpr double touch_margin = 0.01;
constexpr double holding_gap = 1e-3;
/// It is crushed, or stuck, where it cannot get further out of things than this.
constexpr double most_squeeze = 0.01;
/// Of the radius: how far one round may push it, and how much a rise may go into a ceiling before it is pushed back.
constexpr double most_shift_share = 0.5;
constexpr double ceiling_skin_share = 0.2;

dvec3 along(const dvec3& vector, const dvec3& unit) {
    return unit * glm::dot(vector, unit);
}

/// One call of `step_character`.
class Walk {
public:
    Walk(Character& character, const Player& player, const CharacterInput& input, const CollisionWorld& world,
         ObjectId ignore)
        : self_(character), player_(player), input_(input), world_(world), filter_{.ignore = ignore} {}

    CharacterStep run(double seconds) {
        face_gravity();
        if (input_.look_degrees != dvec2(0) && std::isfinite(input_.look_degrees.x + input_.look_degrees.y)) {
            self_.heading = glm::normalize(self_.heading * turn_by({0, -glm::radians(input_.look_degrees.x), 0}));
            self_.pitch = std::clamp(self_.pitch + glm::radians(input_.look_degrees.y), -pi / 2, pi / 2);
        }
        ride(seconds);
        result_.mass = player_.mass;
        result_.push_force = player_.push_force;
        const int strides = take_time(seconds);
        self_.jump_waits = self_.jump_waits || (input_.jump && seconds > 0);
        for (int count = 0; count < strides; ++count) stride();
        if (strides == 0 && seconds > 0) wait();
        return std::move(result_);
    }

private:
    /// Returns how many strides are due, and keeps the rest of the time.
    int take_time(double seconds) {
        const double all = seconds + physics::unspent_of(self_);
        const int strides = static_cast<int>(all / stride_seconds + stride_tolerance);
        const double left = all - strides * stride_seconds;
        const bool is_rounding = strides > 0 && left < stride_tolerance * stride_seconds;
        self_.unspent = is_rounding ? 0 : left;
        return strides;
    }

    /// One fixed step, in pieces if it is fast.
    void stride() {
        double left = stride_seconds;
        for (int count = 0; left > 1e-9 && count < max_substeps; ++count) {
            const double speed = glm::length(self_.velocity) + 1e-9;
            const double substep = std::min(left, most_shift_share * radius() / speed);
            left -= substep;
            advance(substep);
        }
        self_.jump_waits = false;
    }

    /// Between two strides it only rides, but it still weighs on and presses against what it did.
    void wait() {
        move_with_ride(dvec3(0));
        if (input_.fly) return;
        Attempt resting = attempt();
        walk(dvec3(0));
        go_back_to(std::move(resting));
    }

    double radius() const { return std::min(player_.radius * self_.scale, half_height()); }
    double half_height() const { return height_of(self_, player_) / 2 * self_.scale; }
    double step_height() const {
        return std::clamp(player_.step_height * self_.scale, 0.0, half_height() * 2 - radius() * 2);
    }
    dvec3 vertical() const { return self_.heading * dvec3(0, 1, 0); }
    dvec3 gravity() const { return gravity_at(world_, self_.centre) * self_.scale; }
    double steepest() const { return glm::radians(std::clamp(player_.max_slope_degrees, 0.0, steepest_slope_degrees)); }
    bool walkable(const dvec3& normal) const { return glm::dot(normal, vertical()) >= std::cos(steepest()) - 1e-9; }

    Convex capsule() const {
        Convex shape = Convex::sphere(self_.centre.position + self_.up * (step_height() / 2), radius());
        shape.axes[1] = self_.up * (half_height() - step_height() / 2 - radius());
        return shape;
    }

    /// Gravity that turns far takes it off its feet.
    void face_gravity() {
        const dvec3 down = gravity();
        if (down == dvec3(0)) return;
        const dvec3 wanted = -glm::normalize(down);
        if (glm::dot(wanted, vertical()) < footing_cosine) self_.grounded = false;
        if (glm::distance(wanted, vertical()) > 1e-9) set_view(self_, view_of(self_), wanted);
    }

    void move(const dvec3& step, double seconds = 0) {
        const Topology& topology = world_.topology();
        for (const Passage& passage : travel(world_, self_.centre, step, seconds, self_.straddles)) {
            const Opening& exit = topology[passage.entry->partner];
            const dquat turn = passage.rotation();
            self_.up = turn * self_.up;
            self_.heading = glm::normalize(turn * self_.heading);
            self_.velocity = turn * self_.velocity * passage.entry->scale;
            self_.carried = passage.map_velocity(self_.carried);
            self_.scale =
                std::clamp(self_.scale * passage.entry->scale, least_character_scale, greatest_character_scale);
            self_.eye_lag *= passage.entry->scale;
            self_.ground = {};
            self_.straddles = exit.portal;
            ++self_.crossings;
            result_.route = topology.extend(std::move(result_.route), exit.partner);
            air_control_ = turn * air_control_ * passage.entry->scale;
            face_gravity();
            if (!input_.fly && walkable(exit.normal())) lift_clear_of(exit);
        }
    }

    /// Out of a floor it leaves fast enough for its feet to clear the rim, or it could only fall back in.
    void lift_clear_of(const Opening& exit) {
        const double least = std::sqrt(2 * glm::length(gravity()) * half_height() * floor_exit_rise);
        self_.velocity += exit.normal() * std::max(least - glm::dot(self_.velocity, exit.normal()), 0.0);
    }

    /// Finds where the ground has taken it. That is added to its first move, so that it crosses a moving opening once.
    void ride(double seconds) {
        const Twist ground = velocity_of(world_, self_.ground, self_.ground_part);
        const dvec3& from = self_.centre.position;
        if (input_.fly) self_.velocity += std::exchange(self_.carried, dvec3(0));
        const bool standing = self_.grounded && traits_of(world_, self_.ground).has_value();
        if (standing && ground.angular != dvec3(0)) {
            const dquat turn = turn_by(along(ground.angular, vertical()) * seconds);
            self_.heading = glm::normalize(turn * self_.heading);
            self_.velocity = turn * self_.velocity;
        }
        ride_ = standing ? ground.carry(from, seconds) - from : self_.carried * seconds;
        ride_seconds_ = seconds;
    }

    void move_with_ride(const dvec3& step) {
        move(step + std::exchange(ride_, dvec3(0)), std::exchange(ride_seconds_, 0));
    }

    /// Eases the velocity toward one that is wanted, and returns how far that takes it. Both are exact for any time.
    dvec3 grip(const dvec3& wanted, double seconds) {
        const dvec3 excess = self_.velocity - wanted;
        const double left = std::exp(-ground_grip * seconds);
        self_.velocity = wanted + excess * left;
        return wanted * seconds + excess * ((1 - left) / ground_grip);
    }

    /// Changes the velocity, and returns the step that it makes by itself.
    dvec3 steer(double seconds) {
        dvec2 wish = std::isfinite(input_.move.x + input_.move.y) ? glm::clamp(input_.move, -1.0, 1.0) : dvec2(0);
        wish /= std::max(glm::length(wish), 1.0);
        const double upright_speed = input_.run ? player_.run_speed : player_.walk_speed;
        const double speed = std::max(std::lerp(upright_speed, player_.crouch_speed, self_.crouch), 0.0) * self_.scale;
        air_control_ = dvec3(0);
        if (input_.fly) {
            const double rise = std::isfinite(input_.rise) ? std::clamp(input_.rise, -1.0, 1.0) : 0;
            self_.grounded = false;
            return grip((view_of(self_) * dvec3(wish.x, 0, -wish.y) + vertical() * rise) *
                            (flying_speed_factor * speed),
                        seconds);
        }
        const dvec3 wanted = self_.heading * dvec3(wish.x, 0, -wish.y) * speed;
        if (self_.grounded) {
            self_.velocity -= along(self_.velocity, vertical());
            if (!input_.jump && !self_.jump_waits) return grip(wanted, seconds);
            self_.velocity += vertical() * (player_.jump_speed * self_.scale);
            self_.grounded = false;
        }
        const dvec3 before = self_.velocity;
        if (wanted != dvec3(0)) {
            // In the air it can gain its walking speed and no more, and keeps whatever it had.
            const dvec3 direction = glm::normalize(wanted);
            const double missing = glm::length(wanted) - glm::dot(self_.velocity, direction);
            air_control_ = direction * std::clamp(missing, 0.0, air_acceleration * self_.scale * seconds);
        }
        self_.velocity += air_control_ + gravity() * seconds;
        const double limit = std::max(max_fall_speed * self_.scale, speed);
        if (glm::length(self_.velocity) > limit) self_.velocity *= limit / glm::length(self_.velocity);
        return (before + self_.velocity) * (seconds / 2);
    }

    /// Its feet stay where they are, and it rises only as far as there is room.
    void bend_knees(double seconds) {
        const double wanted = input_.crouch && !input_.fly ? 1 : 0;
        if (self_.crouch == wanted) return;
        const double old_half_height = half_height();
        const double old = self_.crouch;
        self_.crouch =
            std::clamp(old + std::clamp(wanted - old, -crouch_rate * seconds, crouch_rate * seconds), 0.0, 1.0);
        const dvec3 rise = self_.up * (half_height() - old_half_height);
        if (self_.crouch < old && !input_.fly) {
            Convex taller = capsule();
            taller.centre += rise;
            const auto is_overhead = [&](const RoutedTouch& touch) {
                const Obstacle obstacle = obstacle_of(world_, touch);
                return obstacle.depth > holding_gap * self_.scale &&
                       glm::dot(obstacle.normal, self_.up) < -least_wall_sine;
            };
            if (std::ranges::any_of(touches_of(world_, taller, self_.centre.space, find_openings(), 0, filter_),
                                    is_overhead)) {
                self_.crouch = old;
                return;
            }
        }
        move(rise);
    }

    void ease_upright(double seconds) {
        const double left = std::exp(-upright_rate * seconds);
        self_.roll = std::abs(self_.roll) < 1e-6 ? 0 : self_.roll * left;
        self_.eye_lag *= std::exp(-eye_rate * seconds);
        const dvec3 axis = glm::cross(self_.up, vertical());
        const double angle = std::atan2(glm::length(axis), glm::dot(self_.up, vertical()));
        const dvec3 about = glm::length(axis) > 1e-9 ? glm::normalize(axis) : self_.heading * dvec3(0, 0, 1);
        self_.up = angle < 1e-6 ? vertical() : glm::normalize(turn_by(about * (angle * (1 - left))) * self_.up);
    }

    std::vector<const Opening*> find_openings() {
        std::vector<const Opening*> straddled;
        const std::array shapes{capsule(), Convex::sphere(self_.centre.position - self_.up * half_height(), 0)};
        find_straddled(world_, self_.centre, shapes, straddle_margin * self_.scale, self_.straddles, straddled);
        self_.straddles = straddled.empty() ? ObjectId{} : straddled[0]->portal;
        return straddled;
    }

    Place place_of(const dvec3& point, const Opening* through) const {
        return {point, through != nullptr ? world_.topology()[through->partner].space : self_.centre.space};
    }

    void note_push(const RoutedTouch& touch, const Obstacle& obstacle) {
        const bool presses = obstacle.depth > -holding_gap * self_.scale;
        const double closing = presses ? -glm::dot(self_.velocity + self_.carried, obstacle.normal) : 0;
        const double speed = closing * (touch.through != nullptr ? touch.through->scale : 1);
        const ObjectId object = whole_of(world_, touch.object);
        const auto known = std::ranges::find(result_.pushes, object, &CharacterStep::Push::object);
        if (known != result_.pushes.end()) {
            known->speed = std::max(known->speed, speed);
            return;
        }
        result_.pushes.push_back(
            {object, place_of(touch.patch.deepest().position, touch.through), -touch.patch.normal, speed});
    }

    /// Fills `touched_`, and returns the same as they stop it.
    std::vector<Obstacle> find_obstacles() {
        touched_.clear();
        for (const RoutedTouch& touch :
             touches_of(world_, capsule(), self_.centre.space, find_openings(), touch_margin * self_.scale, filter_)) {
            touched_.push_back(obstacle_of(world_, touch));
            note_push(touch, touched_.back());
        }
        std::vector<Obstacle> obstacles = touched_;
        if (!self_.grounded) return obstacles;
        for (Obstacle& obstacle : obstacles) {
            // On its feet, it meets a steep slope or a high ledge as a wall rather than sliding up it.
            const dvec3 level = obstacle.normal - along(obstacle.normal, vertical());
            if (glm::length(level) <= least_wall_sine) continue;
            obstacle.depth /= glm::length(level);
            obstacle.normal = glm::normalize(level);
        }
        return obstacles;
    }

    /// A slope too steep to stand on gives it no speed upward, and cannot be leant on.
    void stop_at_bank(const Obstacle& obstacle) {
        const double upward = glm::dot(obstacle.normal, vertical());
        if (self_.grounded || upward <= 0 || walkable(obstacle.normal)) return;
        const dvec3 level = obstacle.normal - vertical() * upward;
        const dvec3 away = glm::normalize(level);
        const dvec3 relative = self_.velocity + self_.carried - obstacle.velocity;
        const double closing = std::max(-glm::dot(relative, obstacle.normal), 0.0) / glm::length(level);
        const double inward = std::max({-glm::dot(relative, away), -glm::dot(air_control_, away), 0.0});
        self_.velocity += away * std::min(closing, inward);
        air_control_ = dvec3(0);
    }

    void slide_along(std::vector<Obstacle> obstacles, const dvec3& shift) {
        std::erase_if(obstacles, [&](const Obstacle& obstacle) {
            return obstacle.is_ground || obstacle.depth - glm::dot(shift, obstacle.normal) < -1e-6 * self_.scale;
        });
        for (Obstacle& obstacle : obstacles) {
            // A body that strikes it is stopped, and does not bowl it over.
            if (obstacle.is_body)
                obstacle.velocity -=
                    obstacle.normal * std::max(glm::dot(obstacle.velocity - self_.carried, obstacle.normal), 0.0);
            stop_at_bank(obstacle);
        }
        for (Obstacle& obstacle : obstacles)
            obstacle.depth = -glm::dot(self_.velocity + self_.carried - obstacle.velocity, obstacle.normal);
        if (const physics::Escape escape = physics::escape_from(obstacles); escape.left < most_squeeze * self_.scale)
            self_.velocity += escape.shift;
    }

    /// Gets it out of whatever it is in. `sunk` is how far its feet are under the ground. Returns how far it is stuck
    /// in things that keep still.
    double push_out(double sunk) {
        physics::Squeeze squeeze(most_squeeze * self_.scale);
        for (int round = 0; round < push_out_rounds; ++round) {
            std::vector<Obstacle> obstacles = find_obstacles();
            if (obstacles.empty()) break;
            if (self_.grounded)
                obstacles.push_back({self_.ground, self_.ground_part, vertical(), sunk, self_.carried, false, true});
            dvec3 shift = squeeze.resolve(obstacles);
            slide_along(std::move(obstacles), shift);
            const double length = glm::length(shift);
            if (length <= 1e-9 * self_.scale) break;
            shift *= std::min(most_shift_share * radius() / length, 1.0);
            sunk -= glm::dot(shift, vertical());
            for (Obstacle& obstacle : touched_) obstacle.depth -= glm::dot(shift, obstacle.normal);
            move(shift);
        }
        if (squeeze.crusher()) result_.crushed_by = whole_of(world_, squeeze.crusher());
        return squeeze.stuck();
    }

    /// Slopes that are each too steep may bear it together, as the sides of a ditch do.
    std::optional<Footing> find_wedge() const {
        std::vector<Obstacle> sides;
        for (Obstacle obstacle : touched_) {
            if (obstacle.depth < -holding_gap * self_.scale || walkable(obstacle.normal)) continue;
            obstacle.depth = glm::dot(vertical(), obstacle.normal);
            sides.push_back(obstacle);
        }
        if (sides.size() < 2) return std::nullopt;
        const dvec3 slide = physics::escape_from(sides).shift - vertical();
        if (glm::length(slide) > std::sin(steepest())) return std::nullopt;
        const Obstacle& lowest = *std::ranges::max_element(sides, {}, &Obstacle::depth);
        return Footing{0, lowest.object, lowest.part, nullptr, capsule().support(-lowest.normal)};
    }

    std::optional<Footing> find_ground() {
        const Sole sole{.waist = self_.centre,
                        .up = vertical(),
                        .below_waist = half_height(),
                        .radius = foot_spread * radius(),
                        .rise = step_height(),
                        .drop = self_.grounded ? std::max(step_height(), holding_gap * self_.scale) : 0,
                        .least_upward = std::cos(steepest()) - 1e-9};
        const std::optional<Footing> footing = find_footing(world_, sole, find_openings(), filter_);
        return footing ? footing : find_wedge();
    }

    void note_footing(const Footing& footing, double landing_speed) {
        const dmat3 there_from_here(footing.through != nullptr ? footing.through->exit_from_entry : dmat4(1));
        const double earlier = result_.footing ? result_.footing->speed : 0;
        result_.footing = {whole_of(world_, footing.object), place_of(footing.point, footing.through),
                           there_from_here * gravity(), std::max(landing_speed, earlier)};
    }

    /// Returns how far above its feet the ground is, or nothing if it is in the air.
    std::optional<double> stand() {
        const bool was_grounded = self_.grounded;
        const std::optional<Footing> ground = find_ground();
        dvec3 ground_velocity(0);
        if (ground) {
            const dmat4 there_from_here = ground->through != nullptr ? ground->through->exit_from_entry : dmat4(1);
            const dvec3 centre = transform_point(there_from_here, self_.centre.position);
            ground_velocity = velocity_at(world_, ground->object, ground->part, centre, ground->through);
        }
        const dvec3 relative = self_.velocity + self_.carried - ground_velocity;
        const double rising = glm::dot(relative, vertical());
        self_.grounded = ground && (was_grounded || rising <= 1e-6 * self_.scale);
        const std::optional<Traits> before = traits_of(world_, self_.ground);
        const bool is_here = self_.grounded && ground->through == nullptr;
        self_.ground = is_here ? ground->object : ObjectId{};
        self_.ground_part = is_here ? ground->part : 0;
        if (!self_.grounded) {
            result_.footing.reset();
            return std::nullopt;
        }
        note_footing(*ground, was_grounded ? 0 : -rising);
        // It keeps its footing when the ground changes speed, and slides to a stop on ground that is new.
        const std::optional<Traits> now = traits_of(world_, self_.ground);
        if (!before || !now || before->group != now->group) self_.velocity = relative;
        self_.velocity -= along(self_.velocity, vertical());
        self_.carried = ground_velocity;
        return ground->height;
    }

    /// Moves it up or down to the ground as far as there is room, and returns how far that leaves its feet under it.
    double step_onto(double height) {
        double rise = height;
        Convex core = capsule();
        core.radius *= 1 - ceiling_skin_share;
        if (height > ceiling_skin_share * radius())
            if (const auto met = sweep_shape(world_, core, self_.centre.space, vertical() * height, filter_))
                rise *= met->hit.t;
        self_.eye_lag = std::clamp(self_.eye_lag + rise, -half_height(), half_height());
        move(vertical() * rise);
        return height - rise;
    }

    /// Makes a step and comes to rest against what it meets. Returns how far it is stuck.
    double walk(const dvec3& step) {
        move_with_ride(step);
        const double stuck = push_out(0);
        const double height = stand().value_or(0);
        if (std::abs(height) < 1e-12) return stuck;
        const double sunk = step_onto(height);
        return height > 0 ? push_out(sunk) : stuck;
    }

    void advance(double seconds) {
        face_gravity();
        bend_knees(seconds);
        const dvec3 step = steer(seconds);
        ease_upright(seconds);
        if (input_.fly) {
            move_with_ride(step);
            find_openings();
            return;
        }
        const Attempt start = attempt();
        const double stuck = walk(step);
        if (stuck == 0) return;
        // There is no room there, as under a ceiling that slopes down. It stays, unless it is stuck worse where it is.
        Attempt moved = attempt();
        go_back_to(start);
        if (walk(along(step, vertical())) < stuck - 1e-9)
            self_.velocity = along(self_.velocity, vertical());
        else
            go_back_to(std::move(moved));
    }

    /// All that a step changes.
    struct Attempt {
        Character character;
        Route route;
        dvec3 ride;
        double ride_seconds;
    };

    Attempt attempt() const { return {self_, result_.route, ride_, ride_seconds_}; }

    void go_back_to(Attempt earlier) {
        self_ = earlier.character;
        result_.route = std::move(earlier.route);
        ride_ = earlier.ride;
        ride_seconds_ = earlier.ride_seconds;
    }

    Character& self_;
    const Player& player_;
    const CharacterInput& input_;
    const CollisionWorld& world_;
    QueryFilter filter_;
    CharacterStep result_;
    dvec3 ride_{0};
    double ride_seconds_ = 0;
    dvec3 air_control_{0}; ///< What steering added to the velocity in this substep.
    std::vector<Obstacle> touched_;
};

} // namespace

CharacterStep step_character(Character& character, const Player& player, const CharacterInput& input, double seconds,
                             const CollisionWorld& world, ObjectId ignore) {
    return Walk(character, player, input, world, ignore).run(seconds > 0 ? std::min(seconds, 1.0) : 0);
}

} // namespace fold
