#include "command.hpp"
#include "input.hpp"
#include "output.hpp"

#include <fmt/core.h>
#include <foldspace/audio/sound_routes.hpp>
#include <foldspace/runtime/world.hpp>

#include <algorithm>

namespace fold::cli {
namespace {

struct SoundCall {
    std::string level;
    std::string from;
    std::string to;
    std::optional<double> range;
    int routes = 3;
    double time = 0;
    bool json = false;
};

std::size_t walls_on(const SoundRoute& route) {
    return std::count_if(route.stretches.begin(), route.stretches.end(),
                         [](const SoundStretch& one) { return one.blocked; });
}

JsonValue as_json(const Scene& scene, const SoundRoute& route) {
    std::vector<JsonValue> stretches;
    for (const SoundStretch& stretch : route.stretches)
        stretches.push_back(json_object({{"space", json(scene.space_name(stretch.from.space))},
                                         {"from", json(stretch.from.position)},
                                         {"to", json(stretch.to)},
                                         {"length", json(stretch.length)},
                                         {"blocked", json(stretch.blocked)},
                                         {"reverb", json(scene.environment(stretch.from.space).reverb)}}));
    return json_object({{"distance", json(route.distance)},
                        {"direction", json(route.direction)},
                        {"portals", json_ids(scene, route.portals)},
                        {"gain", json(route.gain)},
                        {"high_gain", json(route.high_gain)},
                        {"stretches", json_list(stretches)}});
}

std::string as_text(const Scene& scene, const SoundRoute& route) {
    const std::string line =
        fmt::format("{:.2f} m from {}, gain {:.3g}{}", route.distance,
                    readable(glm::round(route.direction * 100.0) / 100.0), route.gain, through(scene, route.portals));
    return walls_on(route) == 0 ? line : line + ", muffled by " + counted(walls_on(route), "wall");
}

Result<> query_sound(const SoundCall& call) {
    Result<Level> level = load_level(call.level);
    if (!level) return fail(level.error());
    const Scene& scene = level->scene();
    const Result<ObjectId> source = find_object(scene, call.from, "--from");
    if (!source) return fail(source.error());
    const Result<ObjectId> listener = find_object(scene, call.to, "--to");
    if (!listener) return fail(listener.error());
    World world(*level);
    if (Result<> sought = world.seek(call.time); !sought) return sought;

    const Sound* sound = scene.get<Sound>(*source);
    const SoundQuery query{.range = call.range.value_or(sound != nullptr ? sound->range : infinity),
                           .routes = static_cast<std::size_t>(call.routes),
                           .source = *source};
    const Pose ear = scene.pose(*listener);
    const std::vector<SoundRoute> routes = sound_routes(world.collision(), scene.pose(*source).place(),
                                                        {rigid_pose(ear.space_from_local), ear.space}, query);
    if (call.json) {
        std::vector<JsonValue> listed;
        for (const SoundRoute& route : routes) listed.push_back(as_json(scene, route));
        print_json(json_object({{"routes", json_list(listed)}}));
        return {};
    }
    for (const SoundRoute& route : routes) print_line(as_text(scene, route));
    if (routes.empty()) fmt::print("no route\n");
    return {};
}

} // namespace

void add_query_sound(const Command& query) {
    const auto call = std::make_shared<SoundCall>();
    const Command command = query.command("sound", "List the shortest routes from a source to a listener");
    command.option("LEVEL", call->level, level_help);
    command.option("--from", call->from, "The source").required().called("ID");
    command.option("--to", call->to, "The listener, which faces its -Z").required().called("ID");
    command.option("--range", call->range, "The longest route in metres (the source's sound's, or none)")
        .range(0, 1e12);
    command.option("--routes", call->routes, "How many to list").range(1, 6);
    command.option("--time", call->time, "Seconds to simulate first");
    command.json_flag(call->json);
    command.run([call] { return query_sound(*call); });
}

} // namespace fold::cli
