#include "level/instances/sources.hpp"

#include "core/files.hpp"
#include "core/jobs.hpp"

#include <fmt/core.h>

#include <algorithm>

// Error "level-cycle": A level would be inside itself.

namespace fold {
namespace fs = std::filesystem;
namespace {

/// A file as messages name it: from the current folder if it is inside it.
fs::path short_path(const fs::path& identity) {
    const fs::path relative = identity.lexically_relative(file_identity("."));
    return relative.empty() || *relative.begin() == ".." ? identity : relative;
}

} // namespace

std::string memory_key(const std::string& name) {
    return "memory:" + name;
}

bool is_always_shown(const LevelInstance& instance, const LevelOptions& options) {
    return instance.enabled && !instance.path.empty() && !(options.streaming && instance.stream_within > 0);
}

Error level_cycle(const std::string& files) {
    return {"level-cycle", fmt::format("A level would be inside itself: {}. Remove or disable one of those instances; "
                                       "for a place that leads back to itself, link two portals.",
                                       files)};
}

Error nested_too_deep() {
    return {"too-deep", fmt::format("Level instances nest more than {} deep. Show the inner levels from further out.",
                                    max_instance_nesting)};
}

const std::string& Sources::key(const Document& within, const std::string& path) {
    const auto [entry, added] = keys_.try_emplace({within.folder.native(), path});
    if (added)
        entry->second = documents_.contains(memory_key(path))
                            ? memory_key(path)
                            : file_identity(resolve_path(within.folder, path)).string();
    return entry->second;
}

void Sources::for_each_shown(const Document& document, const std::function<void(ObjectId, const std::string&)>& visit) {
    for (const ObjectId owner : document.scene.with<LevelInstance>()) {
        const LevelInstance& instance = *document.scene.get<LevelInstance>(owner);
        if (is_always_shown(instance, options_)) visit(owner, key(document, instance.path));
    }
}

void Sources::load(std::vector<std::string> keys) {
    std::set<std::string> seen{own_key_};
    while (!keys.empty()) {
        std::erase_if(keys, [&](const std::string& each) { return !seen.insert(each).second; });
        std::vector<Documents::value_type*> missing;
        for (const std::string& each : keys)
            if (const auto [entry, added] = documents_.try_emplace(each); added) missing.push_back(&*entry);
        parallel_for(missing.size(), [&](std::size_t at) {
            missing[at]->second = read_document(short_path(missing[at]->first), options_, false);
        });
        for (const std::string& each : std::exchange(keys, {}))
            if (const auto& document = documents_.at(each))
                for_each_shown(*document, [&](ObjectId, const std::string& inner) { keys.push_back(inner); });
    }
}

std::set<std::string> Sources::reached(std::vector<std::string> keys) {
    std::set<std::string> seen;
    while (!keys.empty()) {
        const auto found = documents_.find(keys.back());
        keys.pop_back();
        if (found != documents_.end() && seen.insert(found->first).second)
            for_each_shown(*found->second, [&](ObjectId, const std::string& inner) { keys.push_back(inner); });
    }
    return seen;
}

tl::unexpected<Error> Sources::cycle_through(const std::string& key) const {
    std::string files = key == own_key_ ? fs::path(key).filename().string() + " shows " : "";
    auto each = key == own_key_ ? weighing_.begin() : std::find(weighing_.begin(), weighing_.end(), key);
    for (; each != weighing_.end(); ++each) files += fs::path(*each).filename().string() + " shows ";
    return fail(level_cycle(files + fs::path(key).filename().string()));
}

Result<Weight> Sources::weigh(const std::string& key) {
    if (key == own_key_ || std::find(weighing_.begin(), weighing_.end(), key) != weighing_.end())
        return cycle_through(key);
    if (const auto known = weights_.find(key); known != weights_.end()) return known->second;
    if (weighing_.size() == max_instance_nesting) return fail(nested_too_deep());

    const Document& document = *documents_.at(key);
    Result<Weight> total =
        Weight{static_cast<double>(document.scene.size()), static_cast<double>(document.text_bytes), 1};
    weighing_.push_back(key);
    for_each_shown(document, [&](ObjectId owner, const std::string& inner) {
        if (!total) return;
        const Result<Weight> weight = weigh(inner);
        if (!weight) return void(total = weight);
        total->objects += weight->objects;
        total->bytes += weight->bytes + weight->objects * static_cast<double>(document.scene.id(owner).size() + 1);
        total->nesting = std::max(total->nesting, weight->nesting + 1);
    });
    weighing_.pop_back();
    if (total && total->nesting > max_instance_nesting) total = fail(nested_too_deep());
    return weights_[key] = total;
}

} // namespace fold
