// Turns a map's entities into the entries of one of our levels.
#include "level/quake/quake.hpp"

#include "assets/lower_case.hpp"
#include "core/files.hpp"
#include "level/format/reader.hpp"
#include "level/quake/map_brushes.hpp"
#include "level/quake/map_components.hpp"
#include "level/quake/map_lights.hpp"
#include "scene/copies.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <algorithm>

// Error "bad-map": A file is not a Quake map in the Standard or the Valve format, or is cut short.

namespace fold {
namespace quake {
namespace {

/// A Quake player's origin is this far above the feet, and the eyes are this far above that.
constexpr double origin_height = 24 / units_a_metre;
constexpr double eyes_over_origin = 22 / units_a_metre;
constexpr std::size_t longest_entity_name = 200;

Json json_of(const dvec3& vector) {
    return {vector.x, vector.y, vector.z};
}

Json json_of(const Light& light) {
    Json json{{"type", std::array{"point", "spot", "directional"}.at(static_cast<std::size_t>(light.type))},
              {"color", json_of(dvec3(light.color))},
              {"intensity", light.intensity},
              {"inner_degrees", light.inner_degrees},
              {"outer_degrees", light.outer_degrees}};
    if (light.range < infinity) json["range"] = light.range;
    return json;
}

/// One who can take Quake's stairs and gaps.
Json quake_player() {
    return {{"eye_height", origin_height + eyes_over_origin},
            {"step_height", 0.6},
            {"walk_speed", 5},
            {"run_speed", 9},
            {"jump_speed", 5.3}};
}

bool is_layer_or_group(const MapEntity& entity) {
    return !entity.text("_tb_type").empty() && !entity.text("_tb_id").empty();
}

/// The way that a point entity looks, as a turn of −Z.
dquat facing_of(const MapEntity& entity) {
    constexpr double straight_up = -1;
    constexpr double straight_down = -2;
    const double angle = entity.number("angle", 0);
    dvec3 pitch_yaw_roll(0, angle, 0);
    if (angle == straight_up || angle == straight_down) pitch_yaw_roll = {angle == straight_up ? -90 : 90, 0, 0};
    pitch_yaw_roll = entity.vector("angles").value_or(entity.vector("mangle").value_or(pitch_yaw_roll));
    return rotation_from_degrees({-pitch_yaw_roll.x, pitch_yaw_roll.y - 90, -pitch_yaw_roll.z});
}

class MapImporter {
public:
    MapImporter(Document& document, const MapText& map, AssetLibrary& library)
        : document_(document), entities_(map.entities), world_(first_of("worldspawn", &entities_.front())),
          start_(first_of("info_player_start", first_of("info_player_deathmatch", nullptr))), reader_(document),
          textures_(document, library, *world_), ids_([](const std::string&) { return false; }) {
        for (const MapFault& fault : map.broken_brushes) warn_of_brush(fault.line, fault.cause);
    }

    Result<> run(bool opened) {
        name_entities();
        if (opened && start_ != nullptr) add_camera();
        set_environment();
        for (const MapEntity& entity : entities_)
            if (!is_space_marker(entity)) add_entity(entity);
        return reader_.finish();
    }

private:
    const MapEntity* first_of(std::string_view classname, const MapEntity* otherwise) const {
        const auto found =
            std::ranges::find_if(entities_, [&](const MapEntity& each) { return each.text("classname") == classname; });
        return found != entities_.end() ? &*found : otherwise;
    }

    void warn_of_brush(int line, const std::string& cause) {
        document_.problems.add({"bad-brush", Severity::warning, cause + " It is left out.",
                                "Repair or delete the brush.", document_.path, "", line});
    }

    /// It is no object itself: it makes its layer or group a space, or else sets the root's environment.
    static bool is_space_marker(const MapEntity& entity) { return entity.text("classname") == "fold_space"; }

    const MapEntity* container_of(const MapEntity& entity) const {
        const std::string& group = entity.text("_tb_group");
        const auto found = containers_.find(group.empty() ? entity.text("_tb_layer") : group);
        return found != containers_.end() ? found->second : nullptr;
    }

    void name_entities() {
        for (const MapEntity& entity : entities_) {
            if (is_layer_or_group(entity)) containers_.try_emplace(entity.text("_tb_id"), &entity);
            if (entity.keys.contains("targetname")) targets_.try_emplace(entity.text("targetname"), &entity);
        }
        for (const MapEntity& entity : entities_)
            if (is_space_marker(entity)) space_markers_.try_emplace(container_of(entity), &entity);
        // Names that an author chose go first, so that no made-up id takes one.
        const auto name_by = [&](const char* key) {
            for (const MapEntity& entity : entities_) {
                const auto marker = space_markers_.find(&entity);
                const bool is_renamed = marker != space_markers_.end() && key == std::string_view("targetname");
                const std::string& name = (is_renamed ? *marker->second : entity).text(key);
                if (!name.empty() && name.size() <= longest_entity_name && !is_space_marker(entity) &&
                    !id_of_.contains(&entity))
                    id_of_[&entity] = ids_.take(name);
            }
        };
        for (const char* key : {"targetname", "_tb_name", "classname"}) name_by(key);
        for (const MapEntity& entity : entities_)
            if (!id_of_.contains(&entity)) id_of_[&entity] = ids_.take("entity");
    }

    Json entry_beside(const MapEntity& entity, const std::string& id) const {
        Json entry{{"id", id}};
        if (const MapEntity* container = container_of(entity)) entry["parent"] = id_of_.at(container);
        return entry;
    }

    void add_camera() {
        Json entry = entry_beside(*start_, ids_.take("eye"));
        const dvec3 origin = our_point(start_->vector("origin").value_or(dvec3(0)));
        add_transform(entry, {origin + dvec3(0, eyes_over_origin, 0), facing_of(*start_)});
        entry["camera"] = {{"fov_degrees", 70}};
        reader_.add(entry, start_->line);
    }

    std::optional<vec3> sky_color() {
        for (const MapEntity& entity : entities_)
            for (const MapBrush& brush : entity.brushes)
                for (const MapFace& face : brush.faces)
                    if (const std::string name = in_lower_case(face.texture); surface_named(name) == Surface::sky)
                        return textures_.sky_color(name);
        return std::nullopt;
    }

    void set_environment() {
        const bool has_lamps = std::ranges::any_of(entities_, [](const MapEntity& entity) {
            return light_of(entity, {}) || entity.text("classname") == "fold_light";
        });
        (void)document_.scene.set_root_environment(environment_of(*world_, sky_color(), has_lamps));
        if (const auto marker = space_markers_.find(nullptr); marker != space_markers_.end()) {
            Json entry = Json::object();
            add_components(*marker->second, entry);
            reader_.set_environment(entry["space"], marker->second->line);
        }
        const std::optional<AimedLight> sun = sun_of(*world_);
        if (!sun) return;
        Json entry{{"id", ids_.take("sun")}, {"light", json_of(sun->light)}};
        add_transform(entry, {.rotation = look_rotation(sun->direction)});
        reader_.add(entry, world_->line);
    }

    void describe_point(const MapEntity& entity, Json& entry) const {
        const std::string& classname = entity.text("classname");
        const bool is_turned = entity.keys.contains("origin");
        Transform transform{our_point(entity.vector("origin").value_or(dvec3(0))),
                            is_turned ? facing_of(entity) : dquat(1, 0, 0, 0)};
        const auto target = targets_.find(entity.text("target"));
        const std::optional<dvec3> aim = target != targets_.end() ? target->second->vector("origin") : std::nullopt;
        if (const auto lamp = light_of(entity, aim ? std::optional(our_point(*aim)) : std::nullopt)) {
            entry["light"] = json_of(lamp->light);
            transform.rotation =
                lamp->light.type == LightType::spot ? look_rotation(lamp->direction) : dquat(1, 0, 0, 0);
            const bool starts_off = (static_cast<int>(entity.number("spawnflags", 0)) & 1) != 0;
            if (starts_off && entity.keys.contains("targetname")) entry["visible"] = false;
        }
        if (&entity == start_) {
            entry["player"] = quake_player();
            transform.position.y -= origin_height;
        }
        if (classname == "info_intermission") entry["camera"] = {{"fov_degrees", 70}};
        // A portal's front is +Z, and everything else looks along −Z.
        if (classname == "fold_portal") transform.rotation *= dquat(0, 0, 1, 0);
        add_transform(entry, transform);
    }

    std::vector<ConvertedBrush> brushes_of(const MapEntity& entity, bool shown) {
        std::vector<ConvertedBrush> brushes;
        for (const MapBrush& brush : entity.brushes) {
            if (std::optional<ConvertedBrush> converted = convert_brush(brush, textures_, shown))
                brushes.push_back(std::move(*converted));
            else
                warn_of_brush(brush.line, "A brush's planes enclose no solid, or one with too many corners.");
        }
        return brushes;
    }

    void add_entity(const MapEntity& entity) {
        const std::string& classname = entity.text("classname");
        const bool is_trigger = classname.starts_with("trigger");
        const std::vector<ConvertedBrush> brushes = brushes_of(entity, !is_trigger);
        Bounds bounds;
        for (const ConvertedBrush& each : brushes) bounds.add(each.bounds);

        Json entry = entry_beside(entity, id_of_.at(&entity));
        entry["data"] = entity.keys;
        // What may move stands at its own middle, or at its pivot. What only holds others stays at the origin.
        dvec3 position{0};
        if (!bounds.empty() && &entity != world_ && classname != "func_group") {
            const auto pivot = std::ranges::find(brushes, Purpose::pivot, &ConvertedBrush::purpose);
            position = pivot != brushes.end() && !is_trigger ? pivot->bounds.centre() : bounds.centre();
            entry["position"] = json_of(position);
        }
        if (entity.brushes.empty() && !is_layer_or_group(entity)) describe_point(entity, entry);
        if (is_trigger && !bounds.empty()) entry["collider"] = {{"size", json_of(bounds.size())}, {"trigger", true}};
        if (entity.number("_tb_layer_omit_from_export", 0) != 0) entry["visible"] = false;
        if (const auto marker = space_markers_.find(&entity); marker != space_markers_.end())
            add_components(*marker->second, entry);
        add_components(entity, entry);
        reader_.add(entry, entity.line);

        const bool is_illusion = classname.starts_with("func_") && classname.ends_with("illusionary");
        for (std::size_t index = 0; index < brushes.size(); ++index)
            add_brush(brushes[index], id_of_.at(&entity), index, position, is_trigger, is_illusion);
    }

    void add_brush(const ConvertedBrush& converted, const std::string& parent, std::size_t index, const dvec3& origin,
                   bool in_trigger, bool is_illusion) {
        if (converted.purpose == Purpose::hint || converted.purpose == Purpose::pivot) return;
        const std::string id = ids_.take(fmt::format("{}.{}", parent, index));
        Json entry{{"id", id}, {"parent", parent}, {"position", json_of(converted.bounds.centre() - origin)}};
        if (in_trigger || converted.purpose == Purpose::trigger) entry["visible"] = false;
        if (is_illusion || converted.purpose == Purpose::liquid) entry["collider"] = {{"solid", false}};
        reader_.add(entry, converted.line);
        (void)document_.scene.set(document_.scene.find(id), converted.brush);
    }

    Document& document_;
    const std::vector<MapEntity>& entities_;
    const MapEntity* world_;
    const MapEntity* start_;
    ObjectReader reader_;
    MapTextures textures_;
    FreshNames ids_;
    std::unordered_map<const MapEntity*, std::string> id_of_;
    std::map<std::string, const MapEntity*> containers_; ///< Layers and groups, by TrenchBroom's number for them.
    std::map<std::string, const MapEntity*> targets_;
    std::map<const MapEntity*, const MapEntity*> space_markers_; ///< By container, or null for the root.
};

} // namespace
} // namespace quake

bool is_quake_map(const std::filesystem::path& path) {
    return in_lower_case(path.extension()) == ".map";
}

Result<> read_quake_map(Document& document, const LevelOptions& options, bool opened) {
    document.origin = Document::Origin::quake;
    const Result<std::string> text = read_file(document.path, max_level_bytes);
    if (!text) return fail(text.error());
    document.text_bytes = text->size();
    const quake::MapText map = quake::parse_map(*text);
    if (map.failure) {
        document.failed_line = map.failure->line;
        return fail("bad-map", map.failure->cause + " Save the map again, in the Standard or the Valve format.");
    }
    return quake::MapImporter(document, map, *options.assets).run(opened);
}

} // namespace fold
