#include "level/running/members.hpp"

#include "level/format/reader.hpp"
#include "level/state.hpp"
#include "scene/erased.hpp"
#include "scene/loading.hpp"
#include "scene/names.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <algorithm>

namespace fold {
namespace {

bool is_link_in_use(const Scene& scene, const std::string& link) {
    return std::ranges::any_of(scene.with<Portal>(),
                               [&](ObjectId portal) { return scene.get<Portal>(portal)->link == link; });
}

std::string link_from(const Level::State& level, const Instance& holder, const std::string& link) {
    if (link.starts_with(holder.id + "/")) return link;
    std::string own = level.outer_link(holder, link);
    return !is_link_in_use(level.scene(), own) && is_link_in_use(level.scene(), link) ? link : own;
}

std::string material_from(const Level::State& level, const Instance& holder, const std::string& name) {
    std::string own = level.material_prefixes.at(holder.key) + name;
    return level.scene().material(own) ? own : name;
}

/// Takes "parent" out of an entry. Without one, the object goes where those of the asker's file go.
Result<ObjectId> take_parent(const Scene& scene, ObjectId asker, Json& entry) {
    const Json* given = member(entry, "parent");
    if (given == nullptr) return scene.contains(asker) ? scene.instance_of(asker) : ObjectId{};
    if (!given->is_string()) return fail("wrong-type", "\"parent\" must be an object or an id.");
    const std::string id = given->get<std::string>();
    entry.erase("parent");
    const ObjectId parent = find_from(scene, asker, id);
    if (!parent && !id.empty())
        return fail("unknown-parent", fmt::format("Its parent {} is not an object.", in_quotes(id)));
    return parent;
}

void copy_components(Level& level, ObjectId asker, const Scene& source, ObjectId original, ObjectId copy) {
    for (const detail::ComponentType* type : component_types_in(source)) {
        const std::shared_ptr<const void> value = type->copy(find_component(source, original, *type));
        if (const Record* record = find_record(*type)) {
            for (const FieldType kind : {FieldType::object, FieldType::material, FieldType::link})
                map_names(*record, std::const_pointer_cast<void>(value).get(), kind,
                          [&](const std::string& name) { return name_from(level, asker, kind, name); });
        }
        put_component(level.scene(), copy, *type, value.get());
    }
}

} // namespace

ObjectId find_from(const Scene& scene, ObjectId asker, std::string_view id) {
    ObjectId owner = scene.contains(asker) ? scene.instance_of(asker) : ObjectId{};
    for (; owner; owner = scene.instance_of(owner))
        if (const ObjectId own = scene.find(fmt::format("{}/{}", scene.id(owner), id))) return own;
    return scene.find(id);
}

std::string name_from(const Level& level, ObjectId asker, FieldType kind, const std::string& name) {
    const Instance* holder = level.state().instance_holding(asker);
    if (holder == nullptr || name.empty()) return name;
    if (kind == FieldType::link) return link_from(level.state(), *holder, name);
    if (kind == FieldType::material) return material_from(level.state(), *holder, name);
    if (kind != FieldType::object) return name;
    const ObjectId named = find_from(level.scene(), asker, name);
    return named ? level.scene().id(named) : holder->id + "/" + name;
}

Result<ObjectId> spawn_object(Level& level, ObjectId asker, Json entry) {
    Scene& scene = level.scene();
    const bool is_placed_by_default = member(entry, "parent") == nullptr;
    const Result<ObjectId> parent = take_parent(scene, asker, entry);
    if (!parent) return parent;

    Document written("", level.state().own->folder, level.state().options);
    ObjectReader reader(written);
    reader.add(entry);
    if (const Result<> finished = reader.finish(); !finished) return fail(finished.error());
    if (const std::vector<Problem> problems = written.problems.listed(); !problems.empty())
        return fail(error_from(problems.front()));

    const Scene& source = written.scene;
    const ObjectId original = source.at_row(0);
    const Instance* holder = level.state().instance_holding(asker);
    const ObjectDef def{.id = (holder != nullptr ? holder->id + "/" : "") + source.id(original),
                        .name = source.name(original),
                        .parent = *parent,
                        .transform = source.transform(original),
                        .visible = source.visible(original)};
    Result<ObjectId> made = is_placed_by_default ? create_member(scene, def, *parent) : scene.create(def);
    if (!made) return made;
    copy_components(level, asker, source, original, *made);
    if (const Result<> loaded = load_files_of(level, *made); !loaded) {
        (void)scene.destroy(*made);
        return fail(loaded.error());
    }
    return made;
}

Result<> load_files_of(Level& level, ObjectId object) {
    level.reconcile();
    const Level::State& state = level.state();
    Result<> loaded;
    for (const Record* record : records_with(FieldType::file)) {
        const void* value = find_component(level.scene(), object, *record->type);
        if (value == nullptr) continue;
        for_each_asset(*record, value, [&](LinkedAssets::Kind kind, const std::string& path) {
            if (const Error* error = state.document_of(object).assets.error(kind, path)) loaded = fail(*error);
        });
    }
    if (const auto instance = state.instances.find(object.row); instance != state.instances.end())
        if (const std::optional<Error>& error = instance->second.error) return fail(*error);
    return loaded;
}

void keep_loaded(Level& level, ObjectId member) {
    Scene& scene = level.scene();
    Level::State& state = level.state();
    if (!state.options.streaming) return;
    for (ObjectId owner = scene.instance_of(member); owner; owner = scene.instance_of(owner)) {
        const auto found = state.instances.find(owner.row);
        if (found == state.instances.end()) continue;
        Instance& instance = found->second;
        if (instance.asked.stream_within == 0 || !state.is_current(instance)) continue;
        instance.asked.stream_within = 0;
        (void)scene.set(owner, instance.asked);
    }
}

} // namespace fold
