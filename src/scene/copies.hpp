#pragma once

#include <foldspace/scene/scene.hpp>

#include <unordered_map>
#include <unordered_set>

namespace fold {

/// Hands out names that are not in use: the name wanted, or that with a number at its end.
class FreshNames {
public:
    explicit FreshNames(std::function<bool(const std::string&)> in_use) : in_use_(std::move(in_use)) {}

    std::string take(std::string_view wanted);

private:
    std::function<bool(const std::string&)> in_use_;
    std::unordered_set<std::string> taken_;
    std::unordered_map<std::string, std::uint64_t> last_number_; ///< By stem, so that many copies stay linear.
};

FreshNames fresh_ids(const Scene& scene);
/// It knows the links in use when it is made.
FreshNames fresh_links(const Scene& scene);

/// Ids and what they become.
using Renames = std::unordered_map<std::string, std::string>;

/// "new/rest" for a name "old/rest" whose owner is renamed; otherwise nothing.
std::optional<std::string> under_new_owner(const std::string& name, const Renames& renames);

/// Replaces each link that the object's components name.
void map_links(Scene& scene, ObjectId object, const std::function<std::string(const std::string&)>& mapped);
/// Gives the object's fields that name other objects their new ids.
void follow_renames(Scene& scene, ObjectId object, const Renames& renames);

/// Copies subtrees, without the members of instances, from one scene to the same or another. Each root's copy becomes
/// the last child of the matching parent. Ids are made fresh, and so are links that have both ends among the copies.
Result<std::vector<ObjectId>> copy_subtrees(const Scene& from, std::span<const ObjectId> roots, Scene& to,
                                            std::span<const ObjectId> parents);

} // namespace fold
