#include <foldspace/assets/library.hpp>

#include "assets/gltf/import.hpp"
#include "assets/graph/graph.hpp"
#include "assets/images.hpp"
#include "assets/wad.hpp"
#include "core/files.hpp"

#include <algorithm>
#include <mutex>

namespace fold {
namespace fs = std::filesystem;
namespace {

fs::path identity_of(const fs::path& path) {
    std::error_code error;
    const fs::path canonical = fs::weakly_canonical(fs::absolute(path, error), error);
    return error ? path : canonical;
}

/// The assets of one kind. Whoever asks for a file that is loading waits for it.
template <class Asset>
class Shelf {
public:
    using Shared = std::shared_ptr<const Asset>;

    /// `load` adds the other files that it reads to the list that it is given.
    Result<Shared> get(const fs::path& path, const std::function<Result<Asset>(std::vector<fs::path>&)>& load) {
        const std::shared_ptr<Entry> entry = entry_for(identity_of(path));
        const std::scoped_lock loading(entry->loading);
        if (Shared known = entry->asset.lock()) return known;
        std::vector<fs::path> uses;
        Result<Asset> loaded = load(uses);
        if (!loaded) return fail(loaded.error());
        std::transform(uses.begin(), uses.end(), uses.begin(), identity_of);
        auto asset = std::make_shared<const Asset>(std::move(*loaded));
        const std::scoped_lock lock(mutex_);
        entry->asset = asset;
        entry->uses = std::move(uses);
        return asset;
    }

    void forget(const fs::path& identity) {
        const std::scoped_lock lock(mutex_);
        std::erase_if(entries_, [&](const auto& named) {
            const std::vector<fs::path>& uses = named.second->uses;
            return named.first == identity || std::find(uses.begin(), uses.end(), identity) != uses.end();
        });
    }

private:
    struct Entry {
        std::mutex loading;
        std::weak_ptr<const Asset> asset;
        std::vector<fs::path> uses;
    };

    std::shared_ptr<Entry> entry_for(const fs::path& identity) {
        const std::scoped_lock lock(mutex_);
        std::shared_ptr<Entry>& entry = entries_[identity];
        if (!entry) entry = std::make_shared<Entry>();
        return entry;
    }

    std::mutex mutex_;
    std::map<fs::path, std::shared_ptr<Entry>> entries_;
};

} // namespace

struct AssetLibrary::State {
    bool keeps_pixels = true;
    Shelf<Model> models;
    Shelf<Image> images;
    Shelf<HdrImage> hdr_images;
    Shelf<MaterialGraph> graphs;
};

AssetLibrary::AssetLibrary() : state_(std::make_unique<State>()) {}
AssetLibrary::AssetLibrary(bool keeps_pixels) : AssetLibrary() {
    state_->keeps_pixels = keeps_pixels;
}
AssetLibrary::~AssetLibrary() = default;

bool AssetLibrary::keeps_pixels() const {
    return state_->keeps_pixels;
}

Result<std::shared_ptr<const Model>> AssetLibrary::model(const fs::path& path) {
    return state_->models.get(path, [&](std::vector<fs::path>& uses) {
        Result<Model> model = read_gltf(path, *this);
        if (model) uses.assign(model->files.begin(), model->files.end());
        return model;
    });
}

Result<std::shared_ptr<const Image>> AssetLibrary::image(const fs::path& path) {
    return state_->images.get(path, [&](std::vector<fs::path>& uses) {
        if (!is_in_wad(path)) return read_image(path, keeps_pixels());
        uses = files_behind_wad_texture(path);
        return read_wad_texture(path);
    });
}

Result<std::shared_ptr<const HdrImage>> AssetLibrary::hdr_image(const fs::path& path) {
    return state_->hdr_images.get(path, [&](auto&) { return read_hdr_image(path, keeps_pixels()); });
}

Result<std::shared_ptr<const MaterialGraph>> AssetLibrary::graph(const fs::path& path) {
    return state_->graphs.get(path, [&](std::vector<fs::path>& uses) -> Result<MaterialGraph> {
        const Result<std::string> json = read_file(path, max_graph_bytes);
        if (!json) return fail(json.error());
        Result<MaterialGraph> graph = compile_graph(*json, path.parent_path(), *this);
        if (!graph) return fail(graph.error().code, path.string() + ": " + graph.error().message);
        for (const MaterialGraph::Sampled& sampled : graph->textures)
            uses.push_back(resolve_path(path.parent_path(), sampled.texture.path));
        return graph;
    });
}

Result<std::shared_ptr<const MaterialGraph>> AssetLibrary::graph(std::string_view json, const fs::path& folder) {
    return compile_graph(json, folder, *this).map([](MaterialGraph graph) {
        return std::make_shared<const MaterialGraph>(std::move(graph));
    });
}

void AssetLibrary::forget(const fs::path& path) {
    const fs::path identity = identity_of(path);
    state_->models.forget(identity);
    state_->images.forget(identity);
    state_->hdr_images.forget(identity);
    state_->graphs.forget(identity);
}

} // namespace fold
