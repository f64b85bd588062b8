// Moving objects, bodies and players.
#include "level/running/members.hpp"
#include "scene/posing.hpp"
#include "script/api/bindings.hpp"
#include "script/api/objects.hpp"
#include "script/api/vectors.hpp"
#include "script/rules.hpp"

#include <fmt/core.h>
#include <foldspace/scene/animation.hpp>

namespace fold::script {
namespace {

const Actor& own_actor(lua_State* lua) {
    const Actor* actor = rules_of(lua).actor_of(to_object(lua, 1));
    if (actor == nullptr) throw Failure("script-error", fmt::format("{} is not a player", in_quotes(id_at(lua, 1))));
    return *actor;
}

BodyState own_body(lua_State* lua, ObjectId object) {
    World& world = rules_of(lua).world;
    const std::optional<BodyState> body = world.physics().body(object);
    if (!body) throw Failure("script-error", fmt::format("{} is not a body", in_quotes(world.scene().id(object))));
    return *body;
}

/// The object's transform for a pose, under the parent that it has.
Transform under_parent(const Scene& scene, ObjectId object, const dmat4& space_from_object) {
    const ObjectId parent = scene.parent(object);
    const bool is_placed_by_parent = parent && scene.get<Space>(parent) == nullptr;
    if (!is_placed_by_parent) return to_transform(space_from_object);
    const dmat4 space_from_base = scene.pose(parent).space_from_local * parent_from_bone(scene, object);
    return to_transform(inverse_affine(space_from_base) * space_from_object);
}

int teleport(lua_State* lua) {
    Rules& rules = rules_of(lua);
    const ObjectId object = to_object(lua, 1);
    const Pose pose = to_pose(lua, 2, pose_now(lua, object));
    Scene& scene = rules.editing();
    keep_loaded(rules.level, to_object(lua, 1));
    if (const Actor* actor = rules.actor_of(object)) {
        Character moved = make_character(rules.world.player(), pose);
        moved.crossings = actor->character->crossings;
        actor->place(moved);
    } else if (scene.get<Body>(object) != nullptr || scene.get<Agent>(object) != nullptr) {
        const RuntimePose* running = scene.runtime_pose(object);
        value_or_throw(scene.set_runtime_pose(object, {.pose = pose, .crossings = running ? running->crossings : 0}));
    } else {
        if (scene.space(object) != pose.space)
            value_or_throw(scene.set_parent(object, scene.frame_owner(pose.space.slot)));
        value_or_throw(scene.set_transform(object, under_parent(scene, object, pose.space_from_local)));
    }
    return 0;
}

int attach_to(lua_State* lua) {
    Scene& scene = rules_of(lua).editing();
    const ObjectId object = to_object(lua, 1);
    const Pose pose = scene.pose(object);
    const ObjectId parent = lua_isnoneornil(lua, 2) ? scene.frame_owner(pose.space.slot) : to_object(lua, 2);
    const std::optional<Bone> bone =
        lua_isnoneornil(lua, 3) ? std::nullopt : std::optional(Bone{std::string(text_at(lua, 3))});
    if (bone) value_or_throw(bone_pose(scene, parent, bone->name));
    value_or_throw(scene.set_parent(object, parent));
    value_or_throw(bone ? scene.set(object, *bone) : scene.remove<Bone>(object));
    value_or_throw(scene.set_transform(object, under_parent(scene, object, pose.space_from_local)));
    return 0;
}

int velocity(lua_State* lua) {
    const ObjectId object = to_object(lua, 1);
    const Actor* actor = rules_of(lua).actor_of(object);
    push_vector(lua, actor != nullptr ? actor->character->velocity + actor->character->carried
                                      : own_body(lua, object).velocity);
    return 1;
}

int set_velocity(lua_State* lua) {
    Rules& rules = rules_of(lua);
    const dvec3 wanted = to_vector(lua, 2, "the velocity");
    const std::optional<dvec3> spin =
        lua_isnoneornil(lua, 3) ? std::nullopt : std::optional(to_vector(lua, 3, "the spin"));
    const ObjectId object = to_object(lua, 1);
    if (const Actor* actor = rules.actor_of(object)) {
        Character& character = *actor->character;
        character.velocity = wanted - character.carried;
        character.grounded = character.grounded && glm::dot(character.velocity, character.up) <= 0;
        return 0;
    }
    const BodyState body = own_body(lua, object);
    value_or_throw(rules.world.physics().set_velocity(object, wanted, spin.value_or(body.spin_degrees)));
    return 0;
}

/// The place at index 3, or else the centre of mass.
Place place_of_push(lua_State* lua) {
    const Place centre = own_body(lua, to_object(lua, 1)).centre;
    return lua_isnoneornil(lua, 3) ? centre : to_pose(lua, 3, {.space = centre.space}).place();
}

int add_impulse(lua_State* lua) {
    const dvec3 impulse = to_vector(lua, 2, "the impulse");
    const Place at = place_of_push(lua);
    value_or_throw(rules_of(lua).world.physics().apply_impulse(to_object(lua, 1), at, impulse));
    return 0;
}

int add_force(lua_State* lua) {
    Rules& rules = rules_of(lua);
    const dvec3 force = to_vector(lua, 2, "the force");
    const Place at = place_of_push(lua);
    value_or_throw(rules.world.physics().apply_force(to_object(lua, 1), at, force, rules.step_seconds));
    return 0;
}

int add_torque(lua_State* lua) {
    Rules& rules = rules_of(lua);
    const dvec3 torque = to_vector(lua, 2, "the torque");
    const ObjectId object = to_object(lua, 1);
    own_body(lua, object);
    value_or_throw(rules.world.physics().apply_torque(object, torque, rules.step_seconds));
    return 0;
}

int joint_state(lua_State* lua) {
    Rules& rules = rules_of(lua);
    const std::optional<JointState> joint = rules.world.physics().joint(to_object(lua, 1));
    if (!joint) return 0;
    lua_createtable(lua, 0, 3);
    lua_pushboolean(lua, joint->broken ? 1 : 0);
    lua_setfield(lua, -2, "broken");
    lua_pushnumber(lua, joint->position);
    lua_setfield(lua, -2, "position");
    lua_pushnumber(lua, joint->force);
    lua_setfield(lua, -2, "force");
    return 1;
}

int break_joint(lua_State* lua) {
    value_or_throw(rules_of(lua).world.physics().break_joint(to_object(lua, 1)));
    return 0;
}

int mend_joint(lua_State* lua) {
    value_or_throw(rules_of(lua).world.physics().mend_joint(to_object(lua, 1)));
    return 0;
}

int player_eye(lua_State* lua) {
    push_pose(lua, rules_of(lua).eye_of(own_actor(lua)));
    return 1;
}

int player_holds(lua_State* lua) {
    lua_pushboolean(lua, own_actor(lua).actions->is_down(text_at(lua, 2)) ? 1 : 0);
    return 1;
}

int player_movement(lua_State* lua) {
    push_vector(lua, LuaVector{dvec4(own_actor(lua).actions->move, 0, 0), 2});
    return 1;
}

int player_ground(lua_State* lua) {
    const Character& character = *own_actor(lua).character;
    lua_pushboolean(lua, character.grounded ? 1 : 0);
    rules_of(lua).push_object(lua, character.ground);
    return 2;
}

int player_usable(lua_State* lua) {
    Rules& rules = rules_of(lua);
    rules.push_object(lua, rules.usable_by(own_actor(lua)));
    return 1;
}

int player_respawn(lua_State* lua) {
    rules_of(lua).editing();
    own_actor(lua).place(std::nullopt);
    return 0;
}

int player_carry(lua_State* lua) {
    Rules& rules = rules_of(lua);
    const Character& character = *own_actor(lua).character;
    const Player& player = rules.world.player();
    const std::optional<dquat> turn =
        lua_isnoneornil(lua, 4) ? std::nullopt : std::optional(to_rotation(lua, 4, "the rotation"));
    Route to_eye;
    const Grip grip{.eye = eye_pose(character, player, *rules.scene().topology(), &to_eye),
                    .distance = luaL_checknumber(lua, 3),
                    .rotation = turn,
                    .velocity = transform_vector(to_eye.end_from_start, character.velocity + character.carried),
                    .max_force = player.carry_force,
                    .ground = character.ground,
                    .feet = feet_pose(character, player).place()};
    const Result<dmat4> body_from_eye =
        rules.world.physics().carry(as_object(lua, 2).value_or(ObjectId{}), grip, rules.step_seconds);
    if (!body_from_eye) return 0;
    push_pose(lua, {*body_from_eye * grip.eye.space_from_local, rules.scene().space(to_object(lua, 2))});
    push_vector(lua, transform_vector(*body_from_eye, grip.velocity));
    return 2;
}

} // namespace

std::span<const Binding> motion_bindings() {
    static constexpr Binding bindings[] = {
        {"Object:teleport", "to: Where", "", "Puts it there at once, in any space. What a place leaves out stays.",
         teleport},
        {"Object:attach", "parent?: Object|string; bone?: string", "",
         "Gives it another parent in its space, or a node of that one's model, without moving it.", attach_to},
        {"Object:velocity", "", "Vector", "Of a body or a player, in its space.", velocity},
        {"Object:set_velocity", "velocity: Numbers; spin_degrees?: Numbers", "", "Of a body or a player, in its space.",
         set_velocity},
        {"Object:add_impulse", "impulse: Numbers; at?: Where", "", "Strikes a body, in newton seconds.", add_impulse},
        {"Object:add_force", "force: Numbers; at?: Where", "", "Pushes a body for one step, in newtons.", add_force},
        {"Object:add_torque", "torque: Numbers", "", "Turns a body for one step, in newton metres.", add_torque},
        {"Object:joint_state", "", "{broken: boolean, position: number, force: number}?",
         "Its joint's degrees or metres, and its newtons.", joint_state},
        {"Object:break_joint", "", "", "Breaks its joint.", break_joint},
        {"Object:mend_joint", "", "", "Ties its joint afresh, from where its ends are.", mend_joint},
        {"Object:eye", "", "Pose", "A player's eye, which may be through an opening before its feet are.", player_eye},
        {"Object:holds", "action: string", "boolean", "Whether a player's action is down.", player_holds},
        {"Object:movement", "", "Vector", "How far a player asks to go right and forward, from -1 to 1.",
         player_movement},
        {"Object:is_grounded", "", "boolean; Object?", "Whether a player stands, and on what.", player_ground},
        {"Object:usable", "", "Object?", "What a player would use by pressing use now.", player_usable},
        {"Object:respawn", "", "", "Puts a player back at the level's start.", player_respawn},
        {"Object:carry", "body: Object; distance: number; rotation?: Turn", "Pose?; Vector?",
         "Has a player hold a body before the eye for one step. It gives the eye and its velocity as they are in the "
         "body's space, or nothing once the hold is lost.",
         player_carry},
    };
    return bindings;
}

} // namespace fold::script
