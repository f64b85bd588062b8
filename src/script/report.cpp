// How a run ended, as `simulate` prints it.
#include "script/api/values.hpp"

#include <foldspace/script/playthrough.hpp>
#include <nlohmann/json.hpp>

namespace fold {
namespace {

/// Its members stay in the order in which they were added.
using Report = nlohmann::ordered_json;

Report numbers_of(const dvec3& vector) {
    // Adding zero turns -0 into 0.
    return {vector.x + 0.0, vector.y + 0.0, vector.z + 0.0};
}

Report id_or_null(const Scene& scene, ObjectId object) {
    return scene.contains(object) ? Report(scene.id(object)) : Report();
}

/// Where a body is shown, between two steps. If it crosses before the second, that step is taken instead, since its
/// velocity is in the space beyond.
RuntimePose shown_pose(const Scene& scene, ObjectId object, const BodyState& body) {
    const RuntimePose* shown = scene.runtime_pose(object);
    if (shown != nullptr && shown->crossings == body.crossings) return *shown;
    return {body.pose, body.straddles, body.crossings};
}

Report report_bodies(World& world) {
    const Scene& scene = world.scene();
    const Physics& physics = world.physics();
    Report bodies = Report::object();
    for (const ObjectId object : scene.with<Body>()) {
        const std::optional<BodyState> body = physics.body(object);
        if (!body) continue;
        const RuntimePose shown = shown_pose(scene, object, *body);
        const Transform placed = to_transform(shown.pose.space_from_local);
        // Ids are unique, and looking each one up first would cost the square of their number.
        bodies.get_ref<Report::object_t&>().emplace_back(
            scene.id(object), Report{{"space", scene.space_name(shown.pose.space)},
                                     {"position", numbers_of(placed.position)},
                                     {"rotation", numbers_of(degrees_from_rotation(placed.rotation))},
                                     {"velocity", numbers_of(body->velocity)},
                                     {"spin_degrees", numbers_of(body->spin_degrees)},
                                     {"scale", numbers_of(placed.scale)},
                                     {"crossings", shown.crossings},
                                     {"straddles", id_or_null(scene, shown.straddles)},
                                     {"asleep", body->asleep}});
    }
    return bodies;
}

Report report_event(const Scene& scene, const PhysicsEvent& event) {
    constexpr std::array kinds{"touch-began", "touch-ended", "trigger-entered", "trigger-left",
                               "crossed",     "joint-broke", "crushed"};
    return {{"time", event.time},
            {"kind", kinds.at(static_cast<std::size_t>(event.kind))},
            {"object", id_or_null(scene, event.object)},
            {"other", id_or_null(scene, event.other)},
            {"space", scene.has_space(event.place.space) ? scene.space_name(event.place.space) : ""},
            {"position", numbers_of(event.place.position)},
            {"speed", event.speed},
            {"impulse", event.impulse}};
}

} // namespace

std::string final_report(Playthrough& game, bool with_events) {
    World& world = game.world();
    const Scene& scene = world.scene();
    std::vector<PhysicsEvent> events(game.events().begin(), game.events().end());
    Report player;
    if (const Character* character = world.character()) {
        const Place feet = feet_pose(*character, world.player()).place();
        player = {{"space", scene.space_name(feet.space)},
                  {"position", numbers_of(feet.position)},
                  {"crossings", character->crossings}};
    }
    if (game.unspent_seconds() > 0 && world.advance(game.unspent_seconds()))
        events.insert(events.end(), world.events().begin(), world.events().end());

    Report report{{"time", scene.time()}, {"bodies", report_bodies(world)}, {"game", script::json_of(game.game())}};
    if (!player.is_null()) report["player"] = std::move(player);
    if (with_events) report["events"] = Report::array();
    for (const PhysicsEvent& event : with_events ? events : std::vector<PhysicsEvent>())
        report["events"].push_back(report_event(scene, event));
    return report.dump(-1, ' ', false, Report::error_handler_t::replace);
}

} // namespace fold
