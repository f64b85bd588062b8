// What edits to the scene do to its bodies.
#include "physics/state.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

// Error "bad-mass": A body is too light to simulate, and takes no part.
// Error "body-without-shape": A body has no mesh, model or collider, so it touches nothing.

namespace fold {
namespace {

using namespace physics;

constexpr double least_mass = 1e-9;

bool same_parts(const BodyShape& a, const BodyShape& b) {
    const auto same = [](const Convex& x, const Convex& y) {
        return x.kind == y.kind && x.centre == y.centre && x.axes == y.axes && x.radius == y.radius && x.hull == y.hull;
    };
    return a.solid == b.solid && a.layers == b.layers &&
           std::equal(a.parts.begin(), a.parts.end(), b.parts.begin(), b.parts.end(), same);
}

/// Puts a body where the scene has its object. It keeps its velocity.
void take_pose(RigidBody& body, const Scene& scene) {
    const Pose pose = scene.pose(body.object);
    const dmat3 axes(rigid_pose(pose.space_from_local));
    Kinematics& now = body.now;
    // What openings have made of it lasts only as long as the run-time pose.
    if (scene.runtime_pose(body.object) == nullptr) {
        now.scale = 1;
        now.straddles = {};
        body.space_from_locks = {1, 0, 0, 0};
    }
    body.body_from_object = glm::transpose(axes) * dmat3(pose.space_from_local) / now.scale;
    now.rotation = glm::normalize(glm::quat_cast(axes));
    now.centre = {pose.place().position - axes * body.origin * now.scale, pose.space};
    body.before = now;
    body.step = body.turn = dvec3(0);
    body.lost = false;
    body.impulses.clear();
    body.crushers.clear();
    body.shape_version = 0;
    body.topology = nullptr;
}

/// The `Body`'s velocities are in the parent's axes, and add to the parent's own.
void take_velocities(RigidBody& body, const Scene& scene, const CollisionWorld& world, bool linear, bool angular) {
    const ObjectId parent = scene.parent(body.object);
    const bool beside_parent = parent && !scene.get<Space>(parent) && scene.space(parent) == body.now.centre.space;
    dmat3 axes(beside_parent ? scene.pose(parent).space_from_local : dmat4(1));
    for (int axis = 0; axis < 3; ++axis) axes[axis] = glm::normalize(axes[axis]);
    const bool running = scene.runtime_pose(body.object) != nullptr;
    const ObjectId carrier = running ? (beside_parent ? parent : ObjectId{}) : body.object;
    const Twist carried =
        collision::traits_of(world, carrier) ? collision::steady_velocity_of(world, carrier) : Twist{};
    if (linear) body.now.velocity = axes * body.def.velocity + carried.at(body.now.centre.position);
    if (angular)
        body.now.spin =
            axes * glm::radians(body.def.spin_degrees) * glm::sign(glm::determinant(axes)) + carried.angular;
    body.topology = nullptr;
}

bool has_been_placed(const RigidBody& body, const Scene& scene) {
    const RuntimePose* running = scene.runtime_pose(body.object);
    return running == nullptr || running->pose != body.shown;
}

} // namespace

RigidBody& Physics::State::add_body(const Scene& scene, ObjectId object) {
    if (object.row >= by_row.size()) by_row.resize(object.row + 1);
    by_row[object.row] = std::make_unique<RigidBody>();
    RigidBody& body = *by_row[object.row];
    body.object = object;
    body.serial = next_serial++;
    body.def = *scene.get<Body>(object);
    body.authored_position = scene.transform(object).position;
    bodies.push_back(&body);
    parked.erase(object);
    return body;
}

void Physics::State::withdraw(RigidBody& body) {
    wake_round(body);
    for (const Touching& old : std::exchange(body.touching, {}))
        report({old.trigger ? PhysicsEvent::Kind::trigger_left : PhysicsEvent::Kind::touch_ended, body.object,
                old.other, body.now.centre});
    body.hidden = true;
    body.sides.clear();
    body.topology = nullptr;
    file(body);
}

void Physics::State::follow_shape(RigidBody& body, const Scene& scene, const CollisionWorld& world) {
    const collision::Traits traits = collision::traits_of(world, body.object).value_or(collision::Traits{});
    body.friction = std::max<double>(traits.friction ? *traits.friction : body.def.friction, 0);
    body.restitution = std::clamp<double>(traits.restitution ? *traits.restitution : body.def.restitution, 0, 1);
    const bool changed = std::exchange(body.shape_version, traits.shape_version) != traits.shape_version;
    if (!changed && !body.shape.parts.empty()) return;
    BodyShape shape = make_shape(world, body.object, body.body_from_object, body.def.hulls);
    if (shape.parts.empty()) {
        warn(scene, body.object, "body-without-shape",
             "has no shape, so it touches nothing. Give it a mesh, a model or a collider.");
        shape = {.parts = {Convex::sphere(dvec3(0), contact_margin)},
                 .reach = contact_margin,
                 .inner_radius = contact_margin,
                 .solid = false};
    }
    if (same_parts(shape, body.shape)) return;
    // The object stays where it is, and the centre of mass moves.
    for (Kinematics* state : {&body.now, &body.before})
        state->centre.position += state->rotation * (body.origin - shape.origin) * state->scale;
    body.origin = shape.origin;
    body.shape = std::move(shape);
    wake_round(body);
    place(body, world);
}

void Physics::State::follow_object(Scene& scene, CollisionWorld& world, ObjectId object) {
    RigidBody* body = object.row < by_row.size() ? by_row[object.row].get() : nullptr;
    if (!collision::traits_of(world, object)) {
        if (body != nullptr && !body->hidden) withdraw(*body);
        return;
    }
    const bool fresh = body == nullptr;
    if (fresh) body = &add_body(scene, object);
    // Undoing a move changes the transform and leaves the run-time pose.
    const dvec3& position = scene.transform(object).position;
    if (std::exchange(body->authored_position, position) != position && !has_been_placed(*body, scene))
        scene.clear_runtime_pose(object);
    if (!scene.has_space(body->now.centre.space)) scene.clear_runtime_pose(object);

    const Body old = std::exchange(body->def, *scene.get<Body>(object));
    const bool placed = fresh || has_been_placed(*body, scene);
    const bool returns = std::exchange(body->hidden, false);
    const double old_friction = body->friction;
    if (placed) take_pose(*body, scene);
    const bool linear = fresh || old.velocity != body->def.velocity;
    const bool angular = fresh || old.spin_degrees != body->def.spin_degrees;
    if (linear || angular) take_velocities(*body, scene, world, linear, angular);
    if (old.hulls != body->def.hulls) body->shape_version = 0;
    if (fresh) body->before = body->now;

    if (placed || returns || old != body->def) wake_round(*body);
    follow_shape(*body, scene, world);
    if (body->friction != old_friction) body->wake();
    if (body->topology == nullptr) place(*body, world);
    if (placed) show(*body, scene, world, 1);
}

void Physics::State::take_edits(Scene& scene, CollisionWorld& world) {
    std::vector<RowChange> rows = feed.take().rows;
    std::ranges::sort(rows, {}, &RowChange::row);
    std::vector<ObjectId> edited;
    std::vector<std::unique_ptr<RigidBody>> gone;
    bool parts_changed = false;
    bool restructured = false;
    for (const RowChange& change : rows) {
        const ObjectId object = scene.at_row(change.row);
        const Body* def = scene.get<Body>(object);
        if (def != nullptr && !(def->mass >= least_mass)) {
            warn(scene, object, "bad-mass",
                 fmt::format("has a mass of {:g} kg, so it takes no part. Give it at least {:g} kg.", def->mass,
                             least_mass));
            def = nullptr;
        }
        const RigidBody* body = change.row < by_row.size() ? by_row[change.row].get() : nullptr;
        if (body != nullptr && (body->object != object || def == nullptr)) {
            withdraw(*by_row[change.row]);
            if (body->object == object) parked.insert(object);
            if (body->object == object && collision::traits_of(world, object)) collision::drive(world, object, {});
            gone.push_back(std::move(by_row[change.row]));
        }
        restructured = restructured || (change.kinds & (RowChange::restructured | RowChange::renamed)) != 0;
        if (def != nullptr) {
            edited.push_back(object);
        } else if (!parts_changed) {
            // The shape of a body includes its descendants, and one that is gone no longer says whose it was.
            const std::optional<collision::Traits> traits = collision::traits_of(world, object);
            parts_changed = (change.kinds & RowChange::restructured) != 0 || (traits && traits->in_body);
        }
    }
    if (!gone.empty()) {
        std::erase_if(bodies, [&](const RigidBody* body) { return by_row[body->object.row].get() != body; });
        awake.clear();
        std::erase_if(parked, [&](ObjectId object) { return scene.runtime_pose(object) == nullptr; });
    }
    for (const ObjectId object : edited) follow_object(scene, world, object);
    for (RigidBody* body : parts_changed ? std::span(bodies) : std::span<RigidBody*>())
        if (!body->hidden) follow_shape(*body, scene, world);
    if (std::exchange(joints_version, scene.version<Joint>()) != scene.version<Joint>() || restructured ||
        !gone.empty())
        follow_joints(scene, world);
}

} // namespace fold
