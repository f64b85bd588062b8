#pragma once

#include <foldspace/scene/scene.hpp>

#include <map>
#include <unordered_map>

namespace fold {

/// An object as it was before it was first changed.
struct OriginalObject {
    std::uint64_t number = 0; ///< Rises in the order of the first changes.
    bool existed = true;      ///< False for one that was made, which then has nothing below.
    ObjectDef def;
    std::vector<std::pair<const detail::ComponentType*, std::shared_ptr<const void>>> components;

    /// Null if it had none.
    const void* component(const detail::ComponentType& type) const;
};

/// What has been edited in a scene, as it was before. What a level does by itself, under `Unrecorded`, is no edit.
struct Originals {
    std::unordered_map<ObjectId, OriginalObject> objects;
    std::map<std::string, std::shared_ptr<const Material>> materials;
    std::optional<Space> environment;
    std::uint64_t last_number = 0;

    bool empty() const { return objects.empty() && materials.empty() && !environment; }
};

/// The scene fills the result for as long as it lives. Emptying it starts afresh.
std::shared_ptr<Originals> keep_originals(Scene& scene);

} // namespace fold
