// Steps the same bodies in Foldspace, spread over many spaces, and in one plain Bullet world, and prints the ratio.
// Then it shows how the time grows with the number of bodies, doors and parts.
#include "growth.hpp"

#include <btBulletDynamicsCommon.h>
#include <fmt/core.h>
#include <foldspace/physics/physics.hpp>
#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/info.h>

#include <algorithm>
#include <random>

namespace {

using namespace fold;

constexpr int room_count = 64;
constexpr int body_count = 2000;
constexpr int plank_count = 100;
constexpr double room_side = 8;
constexpr int steps_in_a_phase = 120;

struct Thing {
    int room = 0;
    Shape shape = Shape::box;
    dvec3 size{1};
    Transform transform;
    bool moves = false;
};

/// Rooms in a row along −Z, each with a floor. A plank lies across each of the first doors, and the rest of the bodies
/// drop in heaps.
std::vector<Thing> make_things() {
    std::mt19937 random(1);
    const auto between = [&](double low, double high) { return std::uniform_real_distribution(low, high)(random); };
    std::vector<Thing> things;
    for (int room = 0; room < room_count; ++room) {
        things.push_back({room, Shape::box, {room_side, 1, room_side}, {{0, -0.5, 0}}});
        for (const double side : {-1, 1}) {
            things.push_back({room, Shape::box, {1, 3, room_side}, {{side * (room_side + 1) / 2, 1.5, 0}}});
            things.push_back({room, Shape::box, {room_side, 0.5, 0.2}, {{0, 0.25, side * 2.5}}});
        }
    }
    for (int plank = 0; plank < plank_count; ++plank)
        things.push_back({plank / 2, Shape::box, {0.4, 0.1, 2}, {{plank % 2 - 0.5, 0.2, 0.1 - room_side / 2}}, true});
    for (int index = 0; index < body_count - plank_count; ++index) {
        const int place = index / room_count;
        const int column = place % 3;
        const int row = place / 3 % 3;
        const int layer = place / 9;
        const dvec3 position(column * 0.8 + between(-0.9, -0.7), 0.5 + layer * 0.8, row * 0.8 + between(-0.9, -0.7));
        const dquat rotation = rotation_from_degrees({between(0, 90), between(0, 90), 0});
        things.push_back(
            {index % room_count, place % 4 == 3 ? Shape::sphere : Shape::box, dvec3(0.4), {position, rotation}, true});
    }
    return things;
}

class Folded {
public:
    explicit Folded(const std::vector<Thing>& things) {
        std::vector<ObjectId> rooms;
        for (int room = 0; room < room_count; ++room) {
            rooms.push_back(add({}, Space{}));
            const auto door = [&](int link, double z, double degrees) {
                add({.parent = rooms.back(), .transform = {{0, 1.5, z}, rotation_from_degrees({0, degrees, 0})}},
                    Portal{.link = std::to_string(link), .width = 4, .height = 3});
            };
            door(room, -room_side / 2, 0);
            door((room + room_count - 1) % room_count, room_side / 2, 180);
        }
        for (const Thing& thing : things) {
            const ObjectId object =
                add({.parent = rooms[static_cast<std::size_t>(thing.room)], .transform = thing.transform},
                    Primitive{thing.shape, thing.size});
            if (thing.moves && scene_.set(object, Body{})) bodies_.push_back(object);
        }
        advance(0);
    }

    /// Setting a velocity wakes a body, so that neither world gains by sleeping.
    void keep_awake() {
        for (const ObjectId object : bodies_) {
            const BodyState body = physics_.body(object).value();
            (void)physics_.set_velocity(object, body.velocity, body.spin_degrees);
        }
    }

    void advance(double seconds) {
        if (!physics_.advance(scene_, collision_, seconds)) throw std::runtime_error("The step failed.");
    }

    long straddling() const {
        return std::count_if(bodies_.begin(), bodies_.end(),
                             [&](ObjectId body) { return bool(physics_.body(body)->straddles); });
    }

private:
    template <class Component>
    ObjectId add(const ObjectDef& def, const Component& component) {
        const ObjectId object = scene_.create(def).value();
        if (!scene_.set(object, component)) throw std::runtime_error("The scene refused a component.");
        return object;
    }

    Scene scene_;
    CollisionWorld collision_;
    Physics physics_;
    std::vector<ObjectId> bodies_;
};

class Plain {
public:
    explicit Plain(const std::vector<Thing>& things) {
        world_.setGravity({0, -9.81, 0});
        for (const Thing& thing : things) {
            const dvec3 half = thing.size / 2.0;
            if (thing.shape == Shape::sphere)
                shapes_.push_back(std::make_unique<btSphereShape>(half.x));
            else
                shapes_.push_back(std::make_unique<btBoxShape>(btVector3(half.x, half.y, half.z)));
            const double mass = thing.moves ? 1 : 0;
            btVector3 inertia;
            shapes_.back()->calculateLocalInertia(mass, inertia);
            btRigidBody::btRigidBodyConstructionInfo info(mass, nullptr, shapes_.back().get(), inertia);
            const dvec3& at = thing.transform.position;
            const dquat& turn = thing.transform.rotation;
            info.m_startWorldTransform =
                btTransform({turn.x, turn.y, turn.z, turn.w}, {at.x, at.y, at.z - thing.room * room_side});
            // Bullet multiplies the two frictions, where Foldspace takes their geometric mean.
            info.m_friction = std::sqrt(Body{}.friction);
            bodies_.push_back(std::make_unique<btRigidBody>(info));
            if (thing.moves) bodies_.back()->setActivationState(DISABLE_DEACTIVATION);
            world_.addRigidBody(bodies_.back().get());
        }
    }

    void step() { world_.stepSimulation(Physics::step_seconds, 0); }

private:
    std::vector<std::unique_ptr<btCollisionShape>> shapes_;
    std::vector<std::unique_ptr<btRigidBody>> bodies_;
    btDefaultCollisionConfiguration configuration_;
    btCollisionDispatcher dispatcher_{&configuration_};
    btDbvtBroadphase broad_phase_;
    btSequentialImpulseConstraintSolver solver_;
    btDiscreteDynamicsWorld world_{&dispatcher_, &broad_phase_, &solver_, &configuration_};
};

/// One thread is timed by the processor, so that other programs on the machine do not count. More need the clock.
void compare_on(int threads) {
    const tbb::global_control allowed(tbb::global_control::max_allowed_parallelism, static_cast<std::size_t>(threads));
    const auto milliseconds = threads == 1 ? bench::processor_milliseconds : bench::clock_milliseconds;
    const std::vector<Thing> things = make_things();
    Folded folded(things);
    Plain plain(things);
    dvec2 total(0);
    for (int phase = 0; phase < 3; ++phase) {
        dvec2 spent(0);
        for (int step = 0; step < steps_in_a_phase; ++step) {
            folded.keep_awake();
            spent.x += milliseconds([&] { folded.advance(Physics::step_seconds); });
            spent.y += milliseconds([&] { plain.step(); });
        }
        total += spent;
        fmt::print("{:>7} {:>3} to {} {:>11} {:>10.2f} {:>8.2f} {:>7.2f}\n", threads, phase, phase + 1,
                   folded.straddling(), spent.x / steps_in_a_phase, spent.y / steps_in_a_phase, spent.x / spent.y);
    }
    fmt::print("{:>7} {:>8} {:>39.2f}\n", threads, "all", total.x / total.y);
}

} // namespace

int main(int count, char** words) {
    const std::string_view part = count > 1 ? words[1] : "";
    if (part != "growth") {
        const int cores = tbb::info::default_concurrency();
        fmt::print("{} bodies in {} spaces, all kept awake. Milliseconds for one step:\n", body_count, room_count);
        fmt::print("{:>7} {:>8} {:>11} {:>10} {:>8} {:>7}\n", "threads", "seconds", "straddling", "Foldspace", "Bullet",
                   "ratio");
        compare_on(1);
        if (cores > 1) compare_on(2);
        if (cores > 2) compare_on(cores);
    }
    if (part != "heaps") fold::bench::show_growth();
}
