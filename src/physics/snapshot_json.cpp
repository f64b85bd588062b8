// A simulation as JSON. What may be missing came after the first release.
#include "physics/snapshot.hpp"
#include "scene/archive.hpp"

namespace fold {

constexpr std::size_t saved_choices(PhysicsEvent::Kind /*kind*/) {
    return static_cast<std::size_t>(PhysicsEvent::Kind::crushed) + 1;
}

template <class Archive>
void saved_fields(Archive& field, physics::Kinematics& state) {
    field("centre", state.centre);
    field("rotation", state.rotation);
    field.positive("scale", state.scale);
    field("velocity", state.velocity);
    field("spin", state.spin);
    field("crossings", state.crossings);
    field("straddles", state.straddles);
}

template <class Archive>
void saved_fields(Archive& field, physics::Impulse& impulse) {
    field("point", impulse.point);
    field("normal", impulse.normal);
    field("pressure", impulse.pressure);
    field("friction", impulse.friction);
}

template <class Archive>
void saved_fields(Archive& field, physics::Touching& touching) {
    field("other", touching.other);
    field("trigger", touching.trigger);
}

template <class Archive>
void saved_fields(Archive& field, physics::Push& push) {
    field("arm", push.arm);
    field("force", push.force);
    field("torque", push.torque);
    field("seconds", push.seconds);
    field("mass", push.mass);
    field("landing_speed", push.landing_speed);
}

template <class Archive>
void saved_fields(Archive& field, physics::BodySnapshot& body) {
    field("now", body.now);
    field("before", body.before);
    field("step", body.step);
    field("turn", body.turn);
    field("x", body.body_from_object[0]);
    field("y", body.body_from_object[1]);
    field("z", body.body_from_object[2]);
    field("still_seconds", body.still_seconds);
    field("asleep", body.asleep);
    field("lost", body.lost);
    field("impulses", body.impulses);
    field("touching", body.touching);
    field.if_present("serial", body.serial);
    field.if_present("origin", body.origin);
    field.if_present("locks", body.space_from_locks);
    field.if_present("pushes", body.pushes);
    field.if_present("crushers", body.crushers);
}

template <class Archive>
void saved_fields(Archive& field, physics::TieSnapshot& tie) {
    field("object", tie.object);
    field("tied", tie.tied);
    field("broken", tie.broken);
    field("other", tie.other);
    field("has_other", tie.has_other);
    field("home", tie.home);
    field("route", tie.route);
    field("far_anchor", tie.far_anchor);
    field("rest_rotation", tie.rest_rotation);
    field("start_length", tie.start_length);
    field("position", tie.position);
    field("force", tie.force);
    field("other_crossings", tie.other_crossings);
    field("holding", tie.holding);
    field("last_reference", tie.last_reference);
    field("last_turn", tie.last_turn);
    field("holding_force", tie.holding_force);
    field("holding_torque", tie.holding_torque);
    field("driving_force", tie.driving_force);
    field("lower_force", tie.lower_force);
    field("upper_force", tie.upper_force);
}

template <class Archive>
void saved_fields(Archive& field, physics::ParkedSnapshot& parked) {
    field("object", parked.object);
    field("running", parked.running);
}

template <class Archive>
void saved_fields(Archive& field, physics::Visitor& visitor) {
    field("object", visitor.object);
    field("is_agent", visitor.is_agent);
    field("centre", visitor.centre);
    field("crossings", visitor.crossings);
    field("touching", visitor.touching);
    field("crushed_by", visitor.crushed_by);
}

template <class Archive>
void saved_fields(Archive& field, PhysicsEvent& event) {
    field("kind", event.kind);
    field("object", event.object);
    field("other", event.other);
    field("place", event.place);
    field("speed", event.speed);
    field("time", event.time);
    field("impulse", event.impulse);
}

template <class Archive>
void saved_fields(Archive& field, collision::Twist& twist) {
    field("origin", twist.origin);
    field("linear", twist.linear);
    field("angular", twist.angular);
}

template <class Archive>
void saved_fields(Archive& field, physics::NudgeSnapshot& nudge) {
    field("object", nudge.object);
    field.if_present("before", nudge.before);
    field("moved_at", nudge.moved_at);
    field("moved_earlier_at", nudge.moved_earlier_at);
    field("lasts_until", nudge.lasts_until);
    field("paused", nudge.paused);
    field("measured", nudge.measured);
    field("velocity", nudge.velocity);
}

template <class Archive>
void saved_fields(Archive& field, collision::Disturbances::Region& region) {
    field("space", region.space);
    field("low", region.bounds.low);
    field("high", region.bounds.high);
}

/// All but the bodies, which are an object with their ids as its keys.
template <class Archive>
void saved_fields(Archive& field, physics::Snapshot& snapshot) {
    field("time", snapshot.time);
    field("origin", snapshot.origin);
    field("steps", snapshot.steps);
    field.if_present("joints", snapshot.ties);
    field.if_present("parked", snapshot.parked);
    field.if_present("visitors", snapshot.visitors);
    field.if_present("coming_events", snapshot.coming_events);
    field.if_present("nudges", snapshot.nudges);
    field.if_present("disturbed", snapshot.disturbances.regions);
    field.if_present("disturbed_everywhere", snapshot.disturbances.everywhere);
}

template <class Archive>
void saved_fields(Archive& field, Character& character) {
    field("centre", character.centre);
    field("up", character.up);
    field("heading", character.heading);
    field("pitch", character.pitch);
    field("roll", character.roll);
    field.positive("scale", character.scale);
    field("velocity", character.velocity);
    field("carried", character.carried);
    field("eye_lag", character.eye_lag);
    field("grounded", character.grounded);
    field("ground", character.ground);
    field("straddles", character.straddles);
    field("crossings", character.crossings);
    field.if_present("crouch", character.crouch);
    field.if_present("ground_part", character.ground_part);
    field.if_present("unspent", character.unspent);
    field.if_present("jump_waits", character.jump_waits);
}

Json physics::write_snapshot(Snapshot snapshot, const Scene& scene) {
    const SaveWriter writer{scene};
    Json written = writer.write(snapshot);
    written["bodies"] = Json::object();
    for (BodySnapshot& body : snapshot.bodies) written["bodies"][scene.id(body.object)] = writer.write(body);
    return written;
}

Json physics::write_character(Character character, const Scene& scene) {
    return SaveWriter{scene}.write(character);
}

physics::Snapshot physics::read_snapshot(const JsonField& save, const Scene& scene) {
    constexpr double latest_time = 1e11;
    const SaveReader reader{scene, save};
    Snapshot snapshot;
    reader.read(save, snapshot);
    const double stepped = snapshot.origin + static_cast<double>(snapshot.steps) * Physics::step_seconds;
    if (std::abs(snapshot.time) > latest_time || std::abs(stepped - snapshot.time) > 1)
        throw Failure("bad-save", "its times disagree");
    if (!save["bodies"]) save["bodies"].refuse("is missing");
    for (const auto& [id, body] : save["bodies"].members()) {
        const ObjectId object = scene.find(id);
        if (scene.get<Body>(object) == nullptr)
            snapshot.unknown_bodies.push_back(id);
        else
            reader.read(body, snapshot.bodies.emplace_back(BodySnapshot{{}, object}));
    }
    return snapshot;
}

Character physics::read_character(const JsonField& saved, const Scene& scene) {
    Character character;
    SaveReader{scene, saved}.read(saved, character);
    if (std::abs(glm::length(character.up) - 1) > SaveReader::unit_tolerance)
        saved["up"].refuse("is not a unit vector");
    return character;
}

} // namespace fold
