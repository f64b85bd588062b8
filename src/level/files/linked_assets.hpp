#pragma once

#include "scene/field_values.hpp"

#include <foldspace/assets/library.hpp>
#include <foldspace/scene/scene.hpp>

#include <set>

namespace fold {

/// Tells whether a file has changed.
struct FileStamp {
    std::filesystem::path path;
    std::array<std::int64_t, 4> marks{}; ///< Its inode, size and times. All zero where there is no file.

    static FileStamp of(std::filesystem::path path);
    bool current() const { return of(path).marks == marks; }
};

/// The assets that one level file names. It remembers where each came from and why any failed, but holds none alive.
class LinkedAssets {
public:
    enum class Kind { model, image, sky, graph, graph_in_place };

    LinkedAssets(std::shared_ptr<AssetLibrary> library, std::filesystem::path folder)
        : library_(std::move(library)), folder_(std::move(folder)) {}

    /// Loads everything that a scene names, in parallel, and puts it beside the paths.
    void link_all(Scene& scene);
    /// Puts what the paths name beside them.
    void link(Scene& scene, ObjectId object);
    void link_material(Scene& scene, const std::string& name);
    void link_environment(Scene& scene);

    /// Why what a path names could not be loaded the last time, or null.
    const Error* error(Kind kind, const std::string& path) const;

    /// Every file that its assets were read from.
    std::vector<std::filesystem::path> files() const;

    /// What `refresh` did. Link again before dropping it, since it alone holds the new assets.
    struct Refreshed {
        std::vector<std::shared_ptr<const void>> assets;
        std::vector<std::filesystem::path> reloaded;
        std::vector<std::pair<std::filesystem::path, Error>> failed;
        std::set<std::filesystem::path> forgotten;
    };
    /// Loads again whatever changed on disk. Returns whether anything did.
    bool refresh(Refreshed& refreshed);

private:
    using Key = std::pair<Kind, std::string>;
    struct Entry {
        std::weak_ptr<const void> asset;
        std::optional<Error> error;
        std::vector<FileStamp> stamps;
    };

    /// Safe to call for different entries at once.
    std::shared_ptr<const void> load(const Key& key, Entry& entry) const;
    template <class Asset>
    std::shared_ptr<const Asset> get(Kind kind, const std::string& path);
    /// These return whether anything changed.
    bool link_fields(const Record& record, void* value);
    bool link_file(const Field& field, void* owner, const std::string& path);
    bool link_model(ModelInstance& shown);
    bool link_graph(Material& material);

    std::shared_ptr<AssetLibrary> library_;
    std::filesystem::path folder_;
    std::map<Key, Entry> entries_;
    /// Models with some of their nodes hidden. Each keeps its whole model alive, so a live one's key is never reused.
    std::map<std::pair<const Model*, std::vector<std::string>>, std::weak_ptr<const Model>> partial_models_;
};

/// Calls `visit` with each asset that a declared struct names.
void for_each_asset(const Record& record, const void* value,
                    const std::function<void(LinkedAssets::Kind, const std::string&)>& visit);

/// The objects that `LinkedAssets::link` can have something to do for.
std::vector<ObjectId> objects_with_assets(const Scene& scene);

} // namespace fold
