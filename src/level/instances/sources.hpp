#pragma once

#include "level/document.hpp"

namespace fold {

inline constexpr int max_instance_nesting = 64;
/// The most text that the members of instances may add up to, with each file counted as often as it is shown.
inline constexpr double max_expanded_bytes = 4.0 * (1 << 30);

/// The levels that instances can show, by key: a file's identity, or the name of a level built in memory.
using Documents = std::map<std::string, std::shared_ptr<Document>>;

std::string memory_key(const std::string& name);

/// What showing a level adds to a scene, through all the instances inside it.
struct Weight {
    double objects = 0;
    double bytes = 0;
    int nesting = 0;
};

/// One look at how some levels name each other. It remembers what it works out, so make another after any changes.
class Sources {
public:
    Sources(Documents& documents, const LevelOptions& options, std::string own_key)
        : documents_(documents), options_(options), own_key_(std::move(own_key)) {}

    /// The key of the level that a path names in a document.
    const std::string& key(const Document& within, const std::string& path);
    /// Reads, in parallel, whatever is missing of these levels and of those that they show.
    void load(std::vector<std::string> keys);
    /// The keys of these levels and of those that they show, as far as they are loaded.
    std::set<std::string> reached(std::vector<std::string> keys);
    /// Of a loaded level. It fails for a cycle and for nesting past the limit.
    Result<Weight> weigh(const std::string& key);

private:
    /// Calls `visit` with the owner and key of each instance that is shown whenever the document is.
    void for_each_shown(const Document& document, const std::function<void(ObjectId, const std::string&)>& visit);
    tl::unexpected<Error> cycle_through(const std::string& key) const;

    Documents& documents_;
    const LevelOptions& options_;
    std::string own_key_;
    std::map<std::pair<std::string, std::string>, std::string> keys_;
    std::map<std::string, Result<Weight>> weights_;
    std::vector<std::string> weighing_;
};

/// Whether an instance has members without being asked by streaming.
bool is_always_shown(const LevelInstance& instance, const LevelOptions& options);

Error level_cycle(const std::string& files);
Error nested_too_deep();

} // namespace fold
