#include "command.hpp"
#include "input.hpp"
#include "output.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <foldspace/level/fields.hpp>

namespace fold::cli {
namespace {

struct InspectCall {
    std::string level;
    double time = 0;
    bool json = false;
};

/// An object, as the walk through the hierarchy meets it.
struct Visit {
    ObjectId object;
    std::size_t depth = 0;
    dmat4 space_from_object{1};
};

/// Visits every object, each before its children.
void walk(const Scene& scene, const std::function<void(const Visit&)>& visit) {
    struct Siblings {
        std::span<const ObjectId> left;
        dmat4 space_from_parent{1};
    };
    for (std::vector<Siblings> open{{scene.children()}}; !open.empty();) {
        if (open.back().left.empty()) {
            open.pop_back();
            continue;
        }
        const ObjectId object = open.back().left.front();
        open.back().left = open.back().left.subspan(1);
        const dmat4 space_from_object = open.back().space_from_parent * scene.parent_from_object(object);
        visit({object, open.size() - 1, space_from_object});
        open.push_back({scene.children(object), scene.get<Space>(object) != nullptr ? dmat4(1) : space_from_object});
    }
}

/// The other end of a portal's opening, or none.
ObjectId partner_of(const Scene& scene, ObjectId portal) {
    const std::shared_ptr<const Topology> topology = scene.topology();
    const OpeningIndex index = topology->find(portal);
    return index == no_opening ? ObjectId{} : topology->exit_of(index).portal;
}

JsonValue as_json(const Scene& scene, const Visit& visit) {
    const ObjectId object = visit.object;
    JsonMembers components;
    for (const ComponentInfo& kind : component_kinds())
        if (auto value = component_json(scene, object, kind.key)) components.emplace_back(kind.key, JsonValue{*value});
    const Transform placed = to_transform(visit.space_from_object);
    JsonMembers members{{"space", json(scene.space_name(scene.space(object)))},
                        {"position", json(placed.position)},
                        {"rotation", json(degrees_from_rotation(placed.rotation))},
                        {"scale", json(placed.scale)},
                        {"name", json(scene.name(object))},
                        {"parent", json_id(scene, scene.parent(object))},
                        {"instance", json_id(scene, scene.instance_of(object))},
                        {"visible", json(scene.in_world(object))},
                        {"components", json_object(components)}};
    if (scene.get<Portal>(object) != nullptr)
        members.emplace_back("partner", json_id(scene, partner_of(scene, object)));
    return json_object(members);
}

void print_as_json(const Level& level) {
    const Scene& scene = level.scene();
    JsonMembers materials;
    for (const std::string& name : scene.material_names())
        materials.emplace_back(name, JsonValue{*material_json(scene, name)});
    std::vector<JsonValue> spaces;
    for (const SpaceId space : scene.spaces()) spaces.push_back(json(scene.space_name(space)));

    fmt::print("{{\"objects\": {{");
    const char* separator = "\n";
    walk(scene, [&](const Visit& visit) {
        fmt::print("{}  {}: {}", std::exchange(separator, ",\n"), json(scene.id(visit.object)).text,
                   as_json(scene, visit).text);
    });
    fmt::print("\n}},\n\"spaces\": {},\n\"openings\": {},\n\"environment\": {},\n\"materials\": {}}}\n",
               json_list(spaces).text, scene.topology()->openings().size(), environment_json(scene),
               json_object(materials).text);
}

std::string summary(const Scene& scene, ObjectId object, const std::string& key) {
    if (key == "model") return "model " + scene.get<ModelInstance>(object)->path;
    if (key == "level") return "level " + scene.get<LevelInstance>(object)->path;
    if (key != "portal") return key;
    const ObjectId partner = partner_of(scene, object);
    return partner == object ? "mirror" : partner ? "portal to " + scene.id(partner) : "closed portal";
}

void print_as_tree(const Scene& scene) {
    constexpr std::size_t deepest_indent = 40;
    walk(scene, [&](const Visit& visit) {
        std::vector<std::string> parts;
        for (const ComponentInfo& kind : component_kinds())
            if (component_json(scene, visit.object, kind.key)) parts.push_back(summary(scene, visit.object, kind.key));
        if (!scene.visible(visit.object)) parts.emplace_back("hidden");
        const std::string& name = scene.name(visit.object);
        fmt::print(
            "{}{}\n", std::string(2 * std::min(visit.depth, deepest_indent), ' '),
            printable(fmt::format("{}{} at {}{}{}", scene.id(visit.object), name.empty() ? "" : " \"" + name + "\"",
                                  readable(dvec3(visit.space_from_object[3])), parts.empty() ? "" : ": ",
                                  fmt::join(parts, ", "))));
    });
    fmt::print("{}, {}, {}, {}\n", counted(scene.size(), "object"), counted(scene.spaces().size(), "space"),
               counted(scene.topology()->openings().size(), "opening"),
               counted(scene.material_names().size(), "material"));
}

Result<> inspect(const InspectCall& call) {
    Result<Level> level = load_level(call.level);
    if (!level) return fail(level.error());
    level->scene().set_time(call.time);
    if (call.json)
        print_as_json(*level);
    else
        print_as_tree(level->scene());
    return {};
}

} // namespace

void add_inspect(const Command& program) {
    const auto call = std::make_shared<InspectCall>();
    const Command command = program.command("inspect", "Print a level's objects, each with its position in its space");
    command.option("LEVEL", call->level, level_help);
    command.option("--time", call->time, "Seconds of motion to apply");
    command.json_flag(call->json);
    command.run([call] { return inspect(*call); });
}

} // namespace fold::cli
