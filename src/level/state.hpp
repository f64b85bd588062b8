#pragma once

#include "core/jobs.hpp"
#include "level/brushes/brush_builder.hpp"
#include "level/instances/sources.hpp"

namespace fold {

/// An object with a `LevelInstance`, as it was when it was last reconciled.
struct Instance {
    ObjectId owner;
    std::string id;
    LevelInstance asked;
    std::string key;                    ///< Empty until it has been tried.
    std::shared_ptr<Document> document; ///< What its members were made from, or null while it has none.
    std::optional<Error> error;
};

/// What the last call of `Level::stream` saw, and what it set going.
struct Streaming {
    std::optional<SpaceId> from;
    std::array<std::uint64_t, 2> versions{};
    std::map<std::string, BackgroundJob<Documents>> loading;
    bool waiting = false;
};

struct Level::State {
    State(LevelOptions its_options, std::shared_ptr<Document> document);

    LevelOptions options;
    std::shared_ptr<Document> own;
    std::string own_key;
    ChangeFeed feed;
    Documents documents;
    std::map<std::uint32_t, Instance> instances; ///< By row.
    /// What the names of a level's materials start with in the scene, by its key. All its instances share them.
    std::map<std::string, std::string> material_prefixes;
    std::set<std::string> imported_materials;
    bool may_hold_unused = false;
    Streaming streaming;
    BrushBuilder brushes;

    Scene& scene() const { return own->scene; }
    Sources sources() { return {documents, options, own_key}; }
    /// The instance that an object is a member of, or null.
    const Instance* instance_holding(ObjectId object) const;
    /// The document that an object came from.
    Document& document_of(ObjectId object) const;

    /// What a link inside an instance is called in the scene.
    std::string outer_link(const Instance& instance, std::string link) const;
    /// A component of the level that an instance shows, with its names as they are in the scene.
    std::shared_ptr<void> as_member(const Instance& instance, const Record& record, const void* value) const;
    /// Whether its owner is still as it was at the last `reconcile`.
    bool is_current(const Instance& instance) const;

    void reconcile();
    /// Gives members to instances that have none. Those nested in them follow at the next `reconcile`.
    void show(const std::vector<ObjectId>& owners);
    void hide(Instance& instance);
    /// Puts new content behind a key, and shows it wherever the old was shown.
    void replace(const std::string& key, std::shared_ptr<Document> document);
    void import_materials(const std::string& key);

private:
    /// Returns whether the row holds an instance that is to be shown anew.
    bool track(std::uint32_t row);
    Result<Weight> weigh(const Instance& instance, Sources& sources) const;
    Result<> add_members(Instance& instance);
    void remove_materials(const std::string& key);
    void drop_unused();
};

} // namespace fold
