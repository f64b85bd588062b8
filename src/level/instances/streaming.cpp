// Loads and unloads level instances by how many openings away they are.
#include "level/state.hpp"
#include "scene/loading.hpp"

#include <foldspace/core/profile.hpp>

#include <deque>
#include <unordered_set>

namespace fold {
namespace {

constexpr int far_away = 1 << 30;
constexpr std::size_t most_loads_at_once = 4;

bool is_streamed(const Instance& instance) {
    return instance.asked.enabled && !instance.asked.path.empty() && instance.asked.stream_within > 0;
}

/// The space that an instance's members are placed in.
SpaceId base_space(const Scene& scene, ObjectId owner) {
    return scene.get<Space>(owner) != nullptr ? SpaceId{*scene.own_frame(owner)} : scene.space(owner);
}

/// The spaces that each link leads to. An instance that is not loaded has no portals, so it is taken to hold the other
/// end of every link that it renames to or that starts with its id.
std::map<std::string, std::vector<SpaceId>> spaces_by_link(const Level::State& level) {
    const Scene& scene = level.scene();
    std::map<std::string, std::vector<SpaceId>> ends;
    for (const ObjectId object : scene.with<Portal>())
        if (const Portal& portal = *scene.get<Portal>(object);
            portal.enabled && !portal.mirror && scene.in_world(object))
            ends[portal.link].push_back(scene.space(object));
    std::vector<const Instance*> absent;
    for (const auto& [row, instance] : level.instances)
        if (is_streamed(instance) && !instance.document && scene.in_world(instance.owner)) absent.push_back(&instance);
    for (const Instance* instance : absent)
        for (const auto& renamed : instance->asked.links)
            ends[level.outer_link(*instance, renamed.first)].push_back(base_space(scene, instance->owner));
    for (const Instance* instance : absent) {
        const std::string prefix = instance->id + "/";
        for (auto at = ends.lower_bound(prefix); at != ends.end() && at->first.starts_with(prefix); ++at)
            at->second.push_back(base_space(scene, instance->owner));
    }
    return ends;
}

/// The fewest openings from a space to each other, by slot.
std::vector<int> openings_to_spaces(const Level::State& level, SpaceId from) {
    const auto ends = spaces_by_link(level);
    std::vector<std::vector<const std::vector<SpaceId>*>> links(level.scene().frame_count());
    for (const auto& [link, spaces] : ends)
        for (const SpaceId space : spaces) links[space.slot].push_back(&spaces);

    std::vector<int> distances(links.size(), far_away);
    distances[from.slot] = 0;
    std::unordered_set<const void*> followed;
    for (std::deque<SpaceId> queue{from}; !queue.empty(); queue.pop_front()) {
        for (const std::vector<SpaceId>* spaces : links[queue.front().slot]) {
            if (!followed.insert(spaces).second) continue;
            for (const SpaceId next : *spaces) {
                if (distances[next.slot] != far_away) continue;
                distances[next.slot] = distances[queue.front().slot] + 1;
                queue.push_back(next);
            }
        }
    }
    return distances;
}

/// The fewest openings to each instance, by row: to the space that it is shown in, or to any space inside it.
std::map<std::uint32_t, int> openings_to_instances(const Level::State& level, SpaceId from) {
    const Scene& scene = level.scene();
    const std::vector<int> to_spaces = openings_to_spaces(level, from);
    std::map<std::uint32_t, int> distances;
    for (const auto& [row, instance] : level.instances)
        distances[row] = to_spaces[base_space(scene, instance.owner).slot];
    for (const ObjectId space : scene.with<Space>())
        for (ObjectId owner = scene.instance_of(space); owner; owner = scene.instance_of(owner))
            distances[owner.row] = std::min(distances[owner.row], to_spaces[*scene.own_frame(space)]);
    return distances;
}

void start_loading(Level::State& level, const std::string& key) {
    // The job is told which levels are here already, but touches none of them.
    Documents known;
    for (const auto& named : level.documents) known[named.first] = nullptr;
    level.streaming.loading.try_emplace(key, [key, known, options = level.options, own_key = level.own_key]() mutable {
        Sources(known, options, own_key).load({key});
        std::erase_if(known, [](const auto& named) { return !named.second; });
        return std::move(known);
    });
}

/// Takes in what has finished loading. Returns whether anything has.
bool collect(Level::State& level) {
    auto& loading = level.streaming.loading;
    const std::size_t before = loading.size();
    for (auto named = loading.begin(); named != loading.end();) {
        const auto here = named++;
        if (here->second.finished()) level.documents.merge(loading.extract(here).mapped().take());
    }
    return loading.size() < before;
}

void update(Level::State& level, SpaceId from, bool wait) {
    Streaming& streaming = level.streaming;
    const Unrecorded unrecorded(level.scene());
    Sources sources = level.sources();
    std::vector<ObjectId> ready;
    streaming.waiting = false;
    for (const auto& [row, distance] : openings_to_instances(level, from)) {
        Instance& instance = level.instances.at(row);
        if (!is_streamed(instance) || !level.scene().contains(instance.owner)) continue;
        // The margin keeps someone who stands in a doorway from loading and unloading by turns.
        if (!instance.key.empty() && distance > instance.asked.stream_within + 1) level.hide(instance);
        if (!instance.key.empty() || distance > instance.asked.stream_within) continue;

        const std::string& key = sources.key(level.document_of(instance.owner), instance.asked.path);
        if (wait || distance == 0 || level.documents.contains(key) || key == level.own_key) {
            if (auto begun = streaming.loading.extract(key)) level.documents.merge(begun.mapped().take());
            ready.push_back(instance.owner);
            continue;
        }
        streaming.waiting = true;
        if (!streaming.loading.contains(key) && streaming.loading.size() < most_loads_at_once)
            start_loading(level, key);
    }
    std::erase_if(ready, [&](ObjectId owner) { return !level.scene().contains(owner); });
    level.show(ready);
}

} // namespace

bool Level::stream(SpaceId from, bool wait) {
    const ProfileSpan span("streaming");
    State& level = *state_;
    level.reconcile();
    if (!level.options.streaming || from.slot >= scene().frame_count()) return false;
    Streaming& streaming = level.streaming;
    const auto versions = [&] { return std::array{scene().version<Portal>(), scene().version<LevelInstance>()}; };
    bool stale = collect(level);
    level.may_hold_unused = stale;
    stale = stale || streaming.from != from || (wait && streaming.waiting);
    // What has just been shown may hold streamed instances of its own, and links that lead on.
    for (; stale || streaming.versions != versions(); stale = false) {
        streaming.from = from;
        streaming.versions = versions();
        update(level, from, wait);
        level.reconcile();
    }
    return streaming.waiting;
}

} // namespace fold
