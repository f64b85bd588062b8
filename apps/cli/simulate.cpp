#include "command.hpp"
#include "input.hpp"
#include "output.hpp"

#include <fmt/core.h>
#include <foldspace/runtime/world.hpp>

namespace fold::cli {
namespace {

struct SimulateCall {
    std::string level;
    double seconds = 0;
    std::optional<std::string> resume;
    std::optional<std::string> save;
    bool events = false;
    bool json = false;
};

const char* name_of(PhysicsEvent::Kind kind) {
    constexpr std::array names{"touch-began", "touch-ended", "trigger-entered", "trigger-left",
                               "crossed",     "joint-broke", "crushed"};
    return names.at(static_cast<std::size_t>(kind));
}

/// Where a body is shown, between two steps. If it crosses before the second, that step is taken instead, since its
/// velocity is in the space beyond.
RuntimePose pose_of(const Scene& scene, ObjectId object, const BodyState& body) {
    const RuntimePose* shown = scene.runtime_pose(object);
    if (shown != nullptr && shown->crossings == body.crossings) return *shown;
    return {body.pose, body.straddles, body.crossings};
}

void print_bodies_json(World& world, bool with_events) {
    const Scene& scene = world.scene();
    JsonMembers bodies;
    for (const ObjectId object : scene.with<Body>()) {
        const std::optional<BodyState> body = world.physics().body(object);
        if (!body) continue;
        const RuntimePose shown = pose_of(scene, object, *body);
        const Transform placed = to_transform(shown.pose.space_from_local);
        bodies.emplace_back(scene.id(object), json_object({{"space", json(scene.space_name(shown.pose.space))},
                                                           {"position", json(placed.position)},
                                                           {"rotation", json(degrees_from_rotation(placed.rotation))},
                                                           {"velocity", json(body->velocity)},
                                                           {"spin_degrees", json(body->spin_degrees)},
                                                           {"scale", json(placed.scale)},
                                                           {"crossings", json(shown.crossings)},
                                                           {"straddles", json_id(scene, shown.straddles)},
                                                           {"asleep", json(body->asleep)}}));
    }
    JsonMembers document{{"time", json(scene.time())}, {"bodies", json_object(bodies)}};
    if (with_events) {
        std::vector<JsonValue> events;
        for (const PhysicsEvent& event : world.events())
            events.push_back(json_object({{"time", json(event.time)},
                                          {"kind", json(name_of(event.kind))},
                                          {"object", json(scene.id(event.object))},
                                          {"other", json_id(scene, event.other)},
                                          {"space", json(scene.space_name(event.place.space))},
                                          {"position", json(event.place.position)},
                                          {"speed", json(event.speed)}}));
        document.emplace_back("events", json_list(events));
    }
    print_json(json_object(document));
}

void print_bodies_text(World& world, bool with_events) {
    const Scene& scene = world.scene();
    for (const PhysicsEvent& event : with_events ? world.events() : std::span<const PhysicsEvent>())
        print_line(fmt::format("{:.3f} s: {} {} {}", event.time, scene.id(event.object), name_of(event.kind),
                               scene.contains(event.other) ? scene.id(event.other) : "?"));
    std::size_t count = 0;
    for (const ObjectId object : scene.with<Body>()) {
        const std::optional<BodyState> body = world.physics().body(object);
        if (!body) continue;
        ++count;
        const RuntimePose shown = pose_of(scene, object, *body);
        print_line(fmt::format("{} at {}{}, {}, {}", scene.id(object), readable(shown.pose.place().position),
                               in_space(scene, shown.pose.space),
                               body->asleep ? "at rest" : "moving at " + readable(body->velocity),
                               counted(shown.crossings, "crossing")));
    }
    print_line(fmt::format("{} {} at {:g} s", count, count == 1 ? "body" : "bodies", scene.time()));
}

Result<> simulate(const SimulateCall& call) {
    Result<Level> level = load_level(call.level);
    if (!level) return fail(level.error());
    if (call.save)
        if (Result<> free = check_output(*level, *call.save); !free) return free;
    World world(*level);
    Result<> ran = call.resume ? world.resume_file(*call.resume) : Result<>();
    if (ran) ran = world.advance(call.seconds);
    for (const Error& message : world.take_messages())
        fmt::print(stderr, "{}: warning: {} [{}]\n", printable(call.level), printable(message.message), message.code);
    if (ran && call.save) ran = world.save_file(*call.save);
    if (!ran) return ran;
    (call.json ? print_bodies_json : print_bodies_text)(world, call.events);
    return {};
}

} // namespace

void add_simulate(const Command& program) {
    const auto call = std::make_shared<SimulateCall>();
    const Command command = program.command("simulate", "Run a level's bodies, and print where they end");
    command.option("LEVEL", call->level, level_help);
    command.option("--seconds", call->seconds, "How long to run, up to 3600").required().range(0, Physics::max_seconds);
    command.option("--resume", call->resume, "Go on from a saved world").called("FILE");
    command.option("--save", call->save, "Save the world at the end").called("FILE");
    command.flag("--events", call->events, "List contacts, triggers and crossings too");
    command.json_flag(call->json);
    command.run([call] { return simulate(*call); });
}

} // namespace fold::cli
