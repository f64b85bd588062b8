// The capsule floats a step's height above the feet and rays find the ground, so stairs need no case of their own.
#include "collision/straddle.hpp"

#include <foldspace/physics/character.hpp>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>

namespace fold {
namespace {

using namespace collision;

constexpr double pi = std::numbers::pi;
constexpr double longest_substep = 1.0 / 60;
constexpr int max_substeps = 512;
constexpr double max_fall_speed = 60;
/// Rates, per second, at which a difference decays.
constexpr double ground_grip = 14;
constexpr double upright_rate = 5;
constexpr double eye_rate = 14;
constexpr double air_acceleration = 12;
constexpr int foot_rays = 8;
/// Of the radius, how far from the middle the rays that find the ground are.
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

dvec3 along(const dvec3& vector, const dvec3& unit) {
    return unit * glm::dot(vector, unit);
}

dquat view_of(const Character& character) {
    return character.heading * glm::angleAxis(character.pitch, dvec3(1, 0, 0)) *
           glm::angleAxis(character.roll, dvec3(0, 0, 1));
}

/// Restates a view as a heading, pitch and roll about a new vertical, without turning it.
void set_view(Character& character, const dquat& view, const dvec3& vertical) {
    const dvec3 forward = view * dvec3(0, 0, -1);
    const double sine = glm::dot(forward, vertical);
    dvec3 level = forward - vertical * sine;
    character.pitch = std::atan2(sine, glm::length(level));
    if (glm::length(level) < 1e-6) level = view * dvec3(0, -sine, 0);
    character.heading =
        glm::quat_cast(dmat3(glm::normalize(glm::cross(level, vertical)), vertical, -glm::normalize(level)));
    character.roll = 0;
    const dvec3 right = glm::inverse(view_of(character)) * (view * dvec3(1, 0, 0));
    character.roll = std::atan2(right.y, right.x);
}

struct Ground {
    double height = 0; ///< Above the feet.
    ObjectId object;
    dvec3 velocity{0};
};

/// One call of `step_character`.
class Walk {
public:
    Walk(Character& character, const Player& player, const CharacterInput& input, const CollisionWorld& world,
         ObjectId ignore)
        : self_(character), player_(player), input_(input), world_(world), filter_{.ignore = ignore} {}

    CharacterStep run(double seconds) {
        face_gravity();
        if (std::isfinite(input_.look_degrees.x + input_.look_degrees.y)) {
            self_.heading = glm::normalize(self_.heading * turn_by({0, -glm::radians(input_.look_degrees.x), 0}));
            self_.pitch = std::clamp(self_.pitch + glm::radians(input_.look_degrees.y), -pi / 2, pi / 2);
        }
        ride(seconds);
        for (int count = 0; seconds > 1e-9 && count < max_substeps; ++count) {
            const double speed = glm::length(self_.velocity) + 1e-9;
            const double substep = std::min({seconds, longest_substep, 0.5 * radius() / speed});
            seconds -= substep;
            advance(substep);
        }
        return std::move(result_);
    }

private:
    double radius() const { return std::min(player_.radius, player_.height / 2) * self_.scale; }
    double half_height() const { return player_.height / 2 * self_.scale; }
    double step_height() const {
        return std::clamp(player_.step_height * self_.scale, 0.0, half_height() * 2 - radius() * 2);
    }
    dvec3 vertical() const { return self_.heading * dvec3(0, 1, 0); }
    dvec3 gravity() const { return gravity_in(world_, self_.centre.space) * self_.scale; }
    bool walkable(const dvec3& normal) const {
        return glm::dot(normal, vertical()) >=
               std::cos(glm::radians(std::clamp(player_.max_slope_degrees, 0.0, steepest_slope_degrees))) - 1e-9;
    }

    Convex capsule() const {
        Convex shape = Convex::sphere(self_.centre.position + self_.up * (step_height() / 2), radius());
        shape.axes[1] = self_.up * (half_height() - step_height() / 2 - radius());
        return shape;
    }

    void face_gravity() {
        if (gravity() == dvec3(0)) return;
        const dvec3 wanted = -glm::normalize(gravity());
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
            const dvec3 vertical_before = vertical();
            face_gravity();
            if (glm::dot(vertical_before, vertical()) < footing_cosine) self_.grounded = false;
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
        const Twist ground = velocity_of(world_, self_.ground);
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

    void steer(double seconds) {
        dvec2 wish = std::isfinite(input_.move.x + input_.move.y) ? glm::clamp(input_.move, -1.0, 1.0) : dvec2(0);
        wish /= std::max(glm::length(wish), 1.0);
        const double speed = std::max(input_.run ? player_.run_speed : player_.walk_speed, 0.0) * self_.scale;
        const double grip = 1 - std::exp(-ground_grip * seconds);
        if (input_.fly) {
            const double rise = std::isfinite(input_.rise) ? std::clamp(input_.rise, -1.0, 1.0) : 0;
            const dvec3 wanted =
                (view_of(self_) * dvec3(wish.x, 0, -wish.y) + vertical() * rise) * (flying_speed_factor * speed);
            self_.velocity += (wanted - self_.velocity) * grip;
            self_.grounded = false;
            return;
        }
        const dvec3 wanted = self_.heading * dvec3(wish.x, 0, -wish.y) * speed;
        if (self_.grounded) {
            self_.velocity -= along(self_.velocity, vertical());
            self_.velocity += (wanted - self_.velocity) * grip;
            if (input_.jump) self_.velocity += vertical() * (player_.jump_speed * self_.scale);
            self_.grounded = !input_.jump;
        } else if (wanted != dvec3(0)) {
            // In the air it can gain its walking speed and no more, and keeps whatever it had.
            const dvec3 direction = glm::normalize(wanted);
            const double missing = glm::length(wanted) - glm::dot(self_.velocity, direction);
            self_.velocity += direction * std::clamp(missing, 0.0, air_acceleration * self_.scale * seconds);
        }
        if (!self_.grounded) self_.velocity += gravity() * seconds;
        const double limit = std::max(max_fall_speed * self_.scale, speed);
        if (glm::length(self_.velocity) > limit) self_.velocity *= limit / glm::length(self_.velocity);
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
        find_straddled(world_.topology(), self_.centre, shapes, straddle_margin * self_.scale, self_.straddles,
                       straddled);
        self_.straddles = straddled.empty() ? ObjectId{} : straddled[0]->portal;
        return straddled;
    }

    void note_push(const RoutedTouch& touch, const dvec3& normal) {
        const double speed = -glm::dot(self_.velocity + self_.carried, normal);
        const auto same = [&](const CharacterStep::Push& push) { return push.object == touch.object; };
        if (std::any_of(result_.pushes.begin(), result_.pushes.end(), same)) return;
        const Opening* through = touch.through;
        const SpaceId space = through != nullptr ? world_.topology()[through->partner].space : self_.centre.space;
        result_.pushes.push_back({touch.object,
                                  {touch.patch.deepest().position, space},
                                  -touch.patch.normal,
                                  speed * (through != nullptr ? through->scale : 1)});
    }

    /// Returns whether the capsule overlapped anything.
    bool push_out() {
        const auto touches = touches_of(world_, capsule(), self_.centre.space, find_openings(), 0, filter_);
        dvec3 shift(0);
        for (const RoutedTouch& touch : touches) {
            const Patch::Point& point = touch.patch.deepest();
            const double scale = touch.through != nullptr ? touch.through->scale : 1;
            dvec3 normal = touch.patch.normal;
            if (touch.through != nullptr) normal = normal * dmat3(touch.through->exit_from_entry) / scale;
            double depth = -point.distance / scale - glm::dot(shift, normal);
            note_push(touch, normal);
            // On its feet, it meets a steep slope or a high ledge as a wall rather than sliding up it.
            const dvec3 level = normal - along(normal, vertical());
            if (self_.grounded && glm::length(level) > least_wall_sine) {
                depth /= glm::length(level);
                normal = glm::normalize(level);
            }
            shift += normal * std::clamp(depth, 0.0, radius());
            const dvec3 surface =
                touch.through != nullptr ? self_.carried : velocity_of(world_, touch.object).at(point.position);
            self_.velocity -= normal * std::min(glm::dot(self_.velocity + self_.carried - surface, normal), 0.0);
        }
        move(shift);
        return glm::length(shift) > 1e-6 * self_.scale;
    }

    /// The highest walkable surface under the feet, from a step above them to `drop` below.
    std::optional<Ground> find_ground(double drop) const {
        std::optional<Ground> best;
        for (int index = 0; index <= foot_rays; ++index) {
            const double angle = 2 * pi * index / foot_rays;
            const dvec3 aside =
                index == 0 ? dvec3(0)
                           : self_.heading * dvec3(std::cos(angle), 0, std::sin(angle)) * (foot_spread * radius());
            Pose start{to_matrix({self_.centre.position}), self_.centre.space};
            const Route route = world_.topology().move(start, aside);
            const Ray ray{start.place(), transform_vector(route.end_from_start, -vertical())};
            const auto hit = world_.cast_ray(ray, half_height() + drop + 2 * radius(), filter_);
            // A floor seen down through an opening is reached by falling.
            if (!hit || !hit->route.entries.empty()) continue;
            const dvec3 normal = hit->normal * dmat3(route.end_from_start) / route.scale;
            if (!walkable(normal)) continue;
            // The height of the surface's plane under the centre, so that the feet are on a slope and not above it.
            const double height = half_height() - hit->t + glm::dot(aside, normal) / glm::dot(vertical(), normal);
            const bool too_high = index > 0 && height > step_height() + 1e-6;
            const bool no_higher = best && height <= best->height + 1e-6;
            if (height < -drop || too_high || no_higher) continue;
            if (route.entries.empty())
                best = {height, hit->object, velocity_of(world_, hit->object).at(self_.centre.position)};
            else
                best = {height,
                        {},
                        velocity_of(world_, world_.topology()[route.entries[0]].portal).at(self_.centre.position)};
        }
        return best;
    }

    void stand() {
        const bool was_grounded = self_.grounded;
        const auto ground = find_ground(was_grounded ? step_height() : 0);
        const dvec3 relative = self_.velocity + self_.carried - (ground ? ground->velocity : dvec3(0));
        self_.grounded = ground && (was_grounded || glm::dot(relative, vertical()) <= 1e-9);
        const std::optional<Traits> before = traits_of(world_, self_.ground);
        self_.ground = self_.grounded ? ground->object : ObjectId{};
        if (!self_.grounded) return;
        // It keeps its footing when the ground changes speed, and slides to a stop on ground that is new.
        const std::optional<Traits> now = traits_of(world_, self_.ground);
        if (!before || !now || before->group != now->group) self_.velocity = relative;
        self_.velocity -= along(self_.velocity, vertical());
        self_.carried = ground->velocity;
        if (std::abs(ground->height) < 1e-12) return;
        self_.eye_lag = std::clamp(self_.eye_lag + ground->height, -half_height(), half_height());
        move(vertical() * ground->height);
    }

    void advance(double seconds) {
        steer(seconds);
        ease_upright(seconds);
        move(self_.velocity * seconds + std::exchange(ride_, dvec3(0)), std::exchange(ride_seconds_, 0));
        if (input_.fly) {
            find_openings();
            return;
        }
        for (int round = 0; round < push_out_rounds; ++round)
            if (!push_out()) break;
        stand();
    }

    Character& self_;
    const Player& player_;
    const CharacterInput& input_;
    const CollisionWorld& world_;
    QueryFilter filter_;
    CharacterStep result_;
    dvec3 ride_{0};
    double ride_seconds_ = 0;
};

} // namespace

Character make_character(const Player& player, const Pose& feet) {
    Character character{.centre = feet.place()};
    character.heading = glm::normalize(glm::quat_cast(dmat3(rigid_pose(feet.space_from_local))));
    character.up = character.heading * dvec3(0, 1, 0);
    character.centre.position += character.up * (player.height / 2);
    return character;
}

CharacterStep step_character(Character& character, const Player& player, const CharacterInput& input, double seconds,
                             const CollisionWorld& world, ObjectId ignore) {
    return Walk(character, player, input, world, ignore).run(seconds > 0 ? std::min(seconds, 1.0) : 0);
}

Pose feet_pose(const Character& character, const Player& player) {
    const dvec3 vertical = character.heading * dvec3(0, 1, 0);
    return {to_matrix({character.centre.position - character.up * (player.height / 2 * character.scale),
                       dquat(vertical, character.up) * character.heading, dvec3(character.scale)}),
            character.centre.space};
}

Pose eye_pose(const Character& character, const Player& player, const Topology& topology, Route* route) {
    Pose pose{to_matrix({character.centre.position, view_of(character), dvec3(character.scale)}),
              character.centre.space};
    const double above = (std::clamp(player.eye_height, 0.0, player.height) - player.height / 2) * character.scale;
    Route taken = topology.move(pose, character.up * above - character.heading * dvec3(0, character.eye_lag, 0));
    if (route != nullptr) *route = std::move(taken);
    return pose;
}

} // namespace fold
