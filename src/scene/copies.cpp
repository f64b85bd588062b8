#include "scene/copies.hpp"

#include "scene/names.hpp"
#include "scene/state.hpp"

namespace fold {
namespace {

/// "door" for "door-12".
std::string stem_of(std::string_view name) {
    const std::size_t dash = name.find_last_not_of("0123456789");
    const bool numbered = dash != std::string_view::npos && dash > 0 && dash + 1 < name.size() && name[dash] == '-';
    return std::string(numbered ? name.substr(0, dash) : name);
}

void for_each_link(const Scene& scene, ObjectId object, const std::function<void(const std::string&)>& visit) {
    if (const auto* portal = scene.get<Portal>(object); portal != nullptr && !portal->mirror) visit(portal->link);
    if (const auto* instance = scene.get<LevelInstance>(object))
        for (const auto& renamed : instance->links) visit(renamed.second);
}

void copy_components(const Scene::State& from, ObjectId original, Scene::State& to, ObjectId copy) {
    for (std::size_t index = 0; index < from.columns.size(); ++index) {
        const Column& column = *from.columns[index];
        if (column.has(original.row)) to.set_component(copy, to.column(*column.type), column.find(original.row));
    }
}

/// A lone end keeps its link, so as to pair with what has it, unless it only came along with what was copied, and would
/// crowd the link or lead a copied space into its original.
void relink(Scene& scene, std::span<const ObjectId> copies, const Renames& ids, FreshNames links, bool are_duplicates) {
    std::unordered_map<std::string, int> ends;
    for (const ObjectId copy : copies) for_each_link(scene, copy, [&](const std::string& link) { ++ends[link]; });
    std::unordered_map<std::string, int> portals;
    for (const ObjectId portal : scene.with<Portal>())
        if (const Portal& end = *scene.get<Portal>(portal); end.enabled && !end.mirror) ++portals[end.link];
    const std::unordered_set<ObjectId> copied(copies.begin(), copies.end());
    for (const ObjectId copy : copies) {
        const bool in_copied_space =
            scene.get<Space>(copy) != nullptr || copied.contains(scene.frame_owner(scene.space(copy).slot));
        if (scene.get<Portal>(copy) != nullptr && !copied.contains(scene.parent(copy))) continue;
        // The members of a copied instance are not there yet to be counted.
        const int absent = scene.get<Portal>(copy) == nullptr ? 1 : 0;
        for_each_link(scene, copy, [&](const std::string& link) {
            if (portals[link] + absent > 2 || (are_duplicates && in_copied_space)) ends[link] = 2;
        });
    }
    Renames fresh;
    const auto mapped = [&](const std::string& link) {
        if (auto inner = under_new_owner(link, ids)) return *inner;
        if (ends[link] < 2) return link;
        const auto [entry, added] = fresh.try_emplace(link);
        if (added) entry->second = links.take(link);
        return entry->second;
    };
    for (const ObjectId copy : copies) {
        map_links(scene, copy, mapped);
        follow_renames(scene, copy, ids);
    }
}

} // namespace

std::string FreshNames::take(std::string_view wanted) {
    std::string name(wanted);
    const std::string stem = wanted.empty() ? "object" : stem_of(wanted);
    while (name.empty() || taken_.contains(name) || in_use_(name))
        name = stem + "-" + std::to_string(++last_number_.try_emplace(stem, 1).first->second);
    taken_.insert(name);
    return name;
}

FreshNames fresh_ids(const Scene& scene) {
    return FreshNames([&scene](const std::string& id) { return static_cast<bool>(scene.find(id)); });
}

FreshNames fresh_links(const Scene& scene) {
    std::unordered_set<std::string> links;
    for (const auto holders : {scene.with<Portal>(), scene.with<LevelInstance>()})
        for (const ObjectId object : holders)
            for_each_link(scene, object, [&](const std::string& link) { links.insert(link); });
    return FreshNames([links = std::move(links)](const std::string& link) { return links.contains(link); });
}

std::optional<std::string> under_new_owner(const std::string& name, const Renames& renames) {
    for (std::size_t slash = name.find('/'); slash != std::string::npos; slash = name.find('/', slash + 1))
        if (const auto owner = renames.find(name.substr(0, slash)); owner != renames.end())
            return owner->second + name.substr(slash);
    return std::nullopt;
}

void map_links(Scene& scene, ObjectId object, const std::function<std::string(const std::string&)>& mapped) {
    // A mirror's link means nothing, and stays as it is.
    const auto* portal = scene.get<Portal>(object);
    if (portal == nullptr || !portal->mirror) map_names(scene, object, FieldType::link, mapped);
    if (const auto* old = scene.get<LevelInstance>(object)) {
        LevelInstance instance = *old;
        for (auto& renamed : instance.links) renamed.second = mapped(renamed.second);
        if (instance != *old) (void)scene.set(object, instance);
    }
}

void follow_renames(Scene& scene, ObjectId object, const Renames& renames) {
    map_names(scene, object, FieldType::object, [&](const std::string& id) {
        const auto renamed = renames.find(id);
        return renamed != renames.end() ? renamed->second : under_new_owner(id, renames).value_or(id);
    });
}

Result<std::vector<ObjectId>> copy_subtrees(const Scene& from, std::span<const ObjectId> roots, Scene& to,
                                            std::span<const ObjectId> parents) {
    FreshNames ids = fresh_ids(to);
    FreshNames links = fresh_links(to);
    Renames renames;
    std::unordered_map<ObjectId, ObjectId> copy_of;
    std::vector<ObjectId> copies;
    std::vector<ObjectId> new_roots;
    for (std::size_t index = 0; index < roots.size(); ++index) {
        for (const ObjectId original : from.state().subtree(roots[index])) {
            if (from.instance_of(original)) continue;
            const auto copy =
                to.create({.id = ids.take(from.id(original)),
                           .name = from.name(original),
                           .parent = original == roots[index] ? parents[index] : copy_of.at(from.parent(original)),
                           .transform = from.transform(original),
                           .visible = from.visible(original)});
            if (!copy) return fail(copy.error());
            copy_components(from.state(), original, to.state(), *copy);
            renames.emplace(from.id(original), to.id(*copy));
            copy_of.emplace(original, *copy);
            copies.push_back(*copy);
        }
        new_roots.push_back(copy_of.at(roots[index]));
    }
    relink(to, copies, renames, std::move(links), &from == &to);
    return new_roots;
}

} // namespace fold
