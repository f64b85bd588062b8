#include "command.hpp"
#include "input.hpp"
#include "output.hpp"

#include <fmt/format.h>
#include <foldspace/runtime/world.hpp>

namespace fold::cli {
namespace {

struct Call {
    std::string level;
    std::string from;
    double time = 0;
    int depth = 16;
    bool sight = false;
    bool json = false;
};

Result<> query_ray(const Call& call) {
    Result<Level> level = load_level(call.level);
    if (!level) return fail(level.error());
    const Scene& scene = level->scene();
    const Result<ObjectId> from = find_object(scene, call.from, "--from");
    if (!from) return fail(from.error());
    World world(*level);
    if (Result<> sought = world.seek(call.time); !sought) return sought;

    const Pose pose = scene.pose(*from);
    const Ray ray{pose.place(), -dvec3(rigid_pose(pose.space_from_local)[2])};
    // What stands under the object is part of it, unless it only holds a space or a level.
    const bool holds_others = scene.get<Space>(*from) != nullptr || scene.get<LevelInstance>(*from) != nullptr;
    const std::optional<Hit> hit =
        world.collision().cast_ray(ray, infinity,
                                   {.traveller = call.sight ? Traveller::sight : Traveller::body,
                                    .targets = call.sight ? Targets::drawn : Targets::solid,
                                    .ignore = holds_others ? ObjectId{} : *from,
                                    .depth = call.depth});
    const Topology& topology = world.collision().topology();
    const std::vector<Stretch> stretches =
        topology.follow(ray, hit ? hit->t : infinity, call.sight ? Traveller::sight : Traveller::body, call.depth);
    std::vector<std::string> portals;
    for (std::size_t index = 0; index + 1 < stretches.size(); ++index)
        portals.push_back(scene.id(topology[stretches[index].entry].portal));
    const std::string& space = scene.space_name(stretches.back().ray.origin.space);

    if (call.json) {
        std::vector<JsonValue> entered;
        for (const std::string& id : portals) entered.push_back(json(id));
        print_json(json_object({{"object", hit ? json(scene.id(hit->object)) : JsonValue{}},
                                {"space", json(space)},
                                {"position", hit ? json(hit->place.position) : JsonValue{}},
                                {"normal", hit ? json(hit->normal) : JsonValue{}},
                                {"distance", hit ? json(hit->t) : JsonValue{}},
                                {"portals", json_list(entered)}}));
        return {};
    }
    std::string line = hit ? fmt::format("{} at {}", scene.id(hit->object), readable(hit->place.position)) : "nothing";
    if (!space.empty()) line += " in " + space;
    if (hit) line += fmt::format(", {:g} m away", hit->t);
    if (!portals.empty()) line += fmt::format(", through {}", fmt::join(portals, ", "));
    fmt::print("{}\n", printable(line));
    return {};
}

} // namespace

void add_query_ray(const Command& program) {
    const auto call = std::make_shared<Call>();
    const Command command = program.command("query", "Ask what a ray, a walk or a sound reaches")
                                .command("ray", "Follow a ray along an object's -Z to the first solid thing");
    command.option("LEVEL", call->level, level_help);
    command.option("--from", call->from, "The object that the ray starts at").required().called("ID");
    command.option("--time", call->time, "Seconds to simulate first");
    command.option("--depth", call->depth, "How many openings the ray may cross").range(0, 1024);
    command.flag("--sight", call->sight, "Meet what is drawn, and pass windows and mirrors");
    command.json_flag(call->json);
    command.run([call] { return query_ray(*call); });
}

} // namespace fold::cli
