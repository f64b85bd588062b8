#include "command.hpp"
#include "input.hpp"
#include "output.hpp"

#include <fmt/core.h>
#include <foldspace/runtime/world.hpp>

namespace fold::cli {
namespace {

struct RayCall {
    std::string level;
    std::string from;
    double time = 0;
    int depth = 16;
    bool sight = false;
    bool json = false;
};

struct Cast {
    std::optional<Hit> hit;
    std::vector<ObjectId> portals; ///< Those entered, with or without a hit.
    SpaceId space;                 ///< Where the ray ends.
};

Cast cast_from(World& world, ObjectId from, const RayCall& call) {
    const Scene& scene = world.scene();
    const Pose pose = scene.pose(from);
    const Ray ray{pose.place(), -dvec3(rigid_pose(pose.space_from_local)[2])};
    // What stands under the object is part of it, unless it only holds a space or a level.
    const bool holds_others = scene.get<Space>(from) != nullptr || scene.get<LevelInstance>(from) != nullptr;
    const QueryFilter filter{.traveller = call.sight ? Traveller::sight : Traveller::body,
                             .targets = call.sight ? Targets::drawn : Targets::solid,
                             .ignore = holds_others ? ObjectId{} : from,
                             .depth = call.depth};
    Cast cast{.hit = world.collision().cast_ray(ray, infinity, filter)};
    const Topology& topology = world.collision().topology();
    const std::vector<Stretch> stretches =
        topology.follow(ray, cast.hit ? cast.hit->t : infinity, filter.traveller, call.depth);
    for (std::size_t index = 0; index + 1 < stretches.size(); ++index)
        cast.portals.push_back(topology[stretches[index].entry].portal);
    cast.space = stretches.back().ray.origin.space;
    return cast;
}

void print_hit_json(const Scene& scene, const Cast& cast) {
    const std::optional<Hit>& hit = cast.hit;
    print_json(json_object({{"object", hit ? json_id(scene, hit->object) : JsonValue{}},
                            {"space", json(scene.space_name(cast.space))},
                            {"position", hit ? json(hit->place.position) : JsonValue{}},
                            {"normal", hit ? json(hit->normal) : JsonValue{}},
                            {"distance", hit ? json(hit->t) : JsonValue{}},
                            {"portals", json_ids(scene, cast.portals)}}));
}

void print_hit_text(const Scene& scene, const Cast& cast) {
    const std::optional<Hit>& hit = cast.hit;
    const std::string where = in_space(scene, cast.space);
    const std::string met = hit ? fmt::format("{} at {}{}, {:g} m away", scene.id(hit->object),
                                              readable(hit->place.position), where, hit->t)
                                : "nothing" + where;
    print_line(met + through(scene, cast.portals));
}

Result<> query_ray(const RayCall& call) {
    Result<Level> level = load_level(call.level);
    if (!level) return fail(level.error());
    const Result<ObjectId> from = find_object(level->scene(), call.from, "--from");
    if (!from) return fail(from.error());
    World world(*level);
    if (Result<> sought = world.seek(call.time); !sought) return sought;
    (call.json ? print_hit_json : print_hit_text)(level->scene(), cast_from(world, *from, call));
    return {};
}

} // namespace

void add_query_ray(const Command& query) {
    const auto call = std::make_shared<RayCall>();
    const Command command = query.command("ray", "Follow a ray along an object's -Z to the first solid thing");
    command.option("LEVEL", call->level, level_help);
    command.option("--from", call->from, "The object that the ray starts at").required().called("ID");
    command.option("--time", call->time, "Seconds to simulate first");
    command.option("--depth", call->depth, "How many openings the ray may cross").range(0, 1024);
    command.flag("--sight", call->sight, "Meet what is drawn, and pass windows and mirrors");
    command.json_flag(call->json);
    command.run([call] { return query_ray(*call); });
}

} // namespace fold::cli
