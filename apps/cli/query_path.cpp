#include "command.hpp"
#include "input.hpp"
#include "output.hpp"

#include <fmt/core.h>
#include <foldspace/navigation/navigation.hpp>
#include <foldspace/runtime/world.hpp>

namespace fold::cli {
namespace {

struct PathCall {
    std::string level;
    std::string from;
    std::string to;
    std::optional<double> radius;
    std::optional<double> height;
    std::optional<double> step;
    double time = 0;
    bool json = false;
};

Walker walker_for(const PathCall& call, const Scene& scene, ObjectId from) {
    Walker walker;
    if (const auto* agent = scene.get<Agent>(from))
        walker = walker_of(*agent);
    else if (const auto* player = scene.get<Player>(from))
        walker = {player->radius, player->height, player->step_height, player->max_slope_degrees};
    walker.radius = call.radius.value_or(walker.radius);
    walker.height = call.height.value_or(walker.height);
    walker.step_height = call.step.value_or(std::min(walker.step_height, walker.height / 2));
    return walker;
}

void print_path_json(const Scene& scene, const Path& path) {
    std::vector<JsonValue> points;
    for (const PathPoint& point : path.points)
        points.push_back(json_object({{"space", json(scene.space_name(point.place.space))},
                                      {"position", json(point.place.position)},
                                      {"enters", json_id(scene, point.enters)}}));
    print_json(json_object({{"found", json(path.found)},
                            {"length", path.found ? json(path.length) : JsonValue{}},
                            {"portals", json_ids(scene, path.portals)},
                            {"points", json_list(points)}}));
}

void print_path_text(const Scene& scene, const Path& path) {
    for (const PathPoint& point : path.points)
        print_line(readable(glm::round(point.place.position * 100.0) / 100.0) + in_space(scene, point.place.space) +
                   (point.enters ? ", enter " + scene.id(point.enters) : ""));
    if (path.found)
        fmt::print("{:.2f} m, through {}\n", path.length, counted(path.portals.size(), "opening"));
    else
        fmt::print("no path\n");
}

Result<> query_path(const PathCall& call) {
    Result<Level> level = load_level(call.level);
    if (!level) return fail(level.error());
    const Scene& scene = level->scene();
    const Result<ObjectId> from = find_object(scene, call.from, "--from");
    if (!from) return fail(from.error());
    const Result<ObjectId> to = find_object(scene, call.to, "--to");
    if (!to) return fail(to.error());
    World world(*level);
    if (Result<> sought = world.seek(call.time); !sought) return sought;

    const PathQuery query{.from = scene.pose(*from).place(),
                          .to = scene.pose(*to).place(),
                          .walker = walker_for(call, scene, *from),
                          .goal = *to};
    const Result<Path> path = Navigation().find_path(scene, world.collision(), query);
    if (!path) return fail(path.error());
    (call.json ? print_path_json : print_path_text)(scene, *path);
    return {};
}

} // namespace

void add_query_path(const Command& query) {
    const auto call = std::make_shared<PathCall>();
    const Command command = query.command("path", "Find the shortest walk between two objects");
    command.option("LEVEL", call->level, level_help);
    command.option("--from", call->from, "Where the walk starts. Its agent or player gives the walker's size")
        .required()
        .called("ID");
    command.option("--to", call->to, "Where it ends").required().called("ID");
    command.option("--radius", call->radius, "The walker's radius (0.3)").range(0.005, 50);
    command.option("--height", call->height, "The walker's height (1.7)").range(0.02, 100);
    command.option("--step", call->step, "The highest step that it climbs (0.35)").range(0, 50);
    command.option("--time", call->time, "Seconds to simulate first");
    command.json_flag(call->json);
    command.run([call] { return query_path(*call); });
}

} // namespace fold::cli
