#include "level/linked_assets.hpp"

#include "core/files.hpp"
#include "core/workers.hpp"

#include <foldspace/scene/simulation_components.hpp>
#include <sys/stat.h>

namespace fold {
namespace fs = std::filesystem;

FileStamp FileStamp::of(fs::path path) {
    struct stat status {};
    if (::stat(path.c_str(), &status) != 0) return {std::move(path)};
    const auto nanoseconds = [](const timespec& time) {
        return static_cast<std::int64_t>(static_cast<std::uint64_t>(time.tv_sec) * 1'000'000'000 + time.tv_nsec);
    };
    return {std::move(path),
            {static_cast<std::int64_t>(status.st_ino), status.st_size, nanoseconds(status.st_mtim),
             nanoseconds(status.st_ctim)}};
}

void for_each_asset(const Material& material,
                    const std::function<void(LinkedAssets::Kind, const std::string&)>& visit) {
    for (const Texture& texture : material.textures)
        if (!texture.path.empty()) visit(LinkedAssets::Kind::image, texture.path);
    if (!material.graph_path.empty())
        visit(LinkedAssets::Kind::graph, material.graph_path);
    else if (!material.graph_source.empty())
        visit(LinkedAssets::Kind::graph_in_place, material.graph_source);
}

std::shared_ptr<const void> LinkedAssets::load(const Key& key, Entry& entry) const {
    const fs::path file = key.first == Kind::graph_in_place ? folder_ / "" : resolve_path(folder_, key.second);
    std::vector<FileStamp> stamps;
    if (key.first != Kind::graph_in_place) stamps.push_back(FileStamp::of(file));
    const auto watch_textures = [&](const std::shared_ptr<const MaterialGraph>& graph) {
        for (const MaterialGraph::Sampled& sampled : graph->textures)
            stamps.push_back(FileStamp::of(resolve_path(file.parent_path(), sampled.texture.path)));
        return graph;
    };
    const auto watch_parts = [&](const std::shared_ptr<const Model>& model) {
        for (const std::string& part : model->files) stamps.push_back(FileStamp::of(part));
        return model;
    };

    Result<std::shared_ptr<const void>> loaded;
    switch (key.first) {
    case Kind::model: loaded = library_->model(file).map(watch_parts); break;
    case Kind::image: loaded = library_->image(file); break;
    case Kind::sky: loaded = library_->hdr_image(file); break;
    case Kind::graph: loaded = library_->graph(file).map(watch_textures); break;
    case Kind::graph_in_place: loaded = library_->graph(key.second, folder_).map(watch_textures); break;
    }
    if (!loaded) {
        // The fault may be in one of the files that it used when it was last good.
        for (std::size_t index = stamps.size(); index < entry.stamps.size(); ++index)
            stamps.push_back(FileStamp::of(entry.stamps[index].path));
        entry = {entry.asset, loaded.error(), std::move(stamps)};
        return entry.asset.lock();
    }
    entry = {*loaded, std::nullopt, std::move(stamps)};
    return *loaded;
}

template <class Asset>
std::shared_ptr<const Asset> LinkedAssets::get(Kind kind, const std::string& path) {
    auto& [key, entry] = *entries_.try_emplace({kind, path}).first;
    std::shared_ptr<const void> asset = entry.asset.lock();
    if (!asset && !entry.error) asset = load(key, entry);
    return std::static_pointer_cast<const Asset>(asset);
}

const Error* LinkedAssets::error(Kind kind, const std::string& path) const {
    const auto found = entries_.find({kind, path});
    return found != entries_.end() && found->second.error ? &*found->second.error : nullptr;
}

bool LinkedAssets::link_sky(Space& space) {
    if (!space.sky || space.sky->path.empty()) return false;
    const auto image = get<HdrImage>(Kind::sky, space.sky->path);
    return std::exchange(space.sky->image, image) != image;
}

void LinkedAssets::link(Scene& scene, ObjectId object) {
    if (const auto* old = scene.get<ModelInstance>(object); old != nullptr && !old->path.empty()) {
        ModelInstance linked = *old;
        linked.model = get<Model>(Kind::model, old->path);
        if (linked.model != old->model) (void)scene.set(object, linked);
    }
    if (const auto* old = scene.get<Space>(object))
        if (Space linked = *old; link_sky(linked)) (void)scene.set(object, linked);
    if (const auto* old = scene.get<Sound>(object); old != nullptr && !old->path.empty()) {
        Sound linked = *old;
        linked.file = resolve_path(folder_, old->path);
        if (linked.file != old->file) (void)scene.set(object, linked);
    }
}

void LinkedAssets::link_material(Scene& scene, const std::string& name) {
    const auto old = scene.material(name);
    if (!old) return;
    Material linked = *old;
    for (Texture& texture : linked.textures)
        if (!texture.path.empty()) texture.image = get<Image>(Kind::image, texture.path);
    if (!linked.graph_path.empty())
        linked.graph = get<MaterialGraph>(Kind::graph, linked.graph_path);
    else if (!linked.graph_source.empty())
        if (auto graph = get<MaterialGraph>(Kind::graph_in_place, linked.graph_source)) linked.graph = std::move(graph);
    scene.set_material(name, linked);
}

void LinkedAssets::link_environment(Scene& scene) {
    if (Space linked = scene.root_environment(); link_sky(linked)) scene.set_root_environment(linked);
}

void LinkedAssets::link_all(Scene& scene) {
    std::vector<std::pair<const Key, Entry>*> wanted;
    const auto want = [&](Kind kind, const std::string& path) {
        if (path.empty()) return;
        if (const auto [entry, added] = entries_.try_emplace({kind, path}); added) wanted.push_back(&*entry);
    };
    for (const ObjectId object : scene.with<ModelInstance>()) want(Kind::model, scene.get<ModelInstance>(object)->path);
    for (const SpaceId space : scene.spaces()) want(Kind::sky, scene.environment(space).sky.value_or(Sky{}).path);
    const std::vector<std::string> materials = scene.material_names();
    for (const std::string& name : materials) for_each_asset(*scene.material(name), want);

    std::vector<std::shared_ptr<const void>> held(wanted.size());
    Workers().run(wanted.size(), [&](std::size_t at) { held[at] = load(wanted[at]->first, wanted[at]->second); });

    for (const auto objects : {scene.with<ModelInstance>(), scene.with<Space>(), scene.with<Sound>()})
        for (const ObjectId object : objects) link(scene, object);
    for (const std::string& name : materials) link_material(scene, name);
    link_environment(scene);
}

bool LinkedAssets::refresh(Refreshed& refreshed) {
    std::erase_if(entries_, [](const auto& named) { return named.second.asset.expired() && !named.second.error; });
    bool any = false;
    for (auto& [key, entry] : entries_) {
        std::optional<fs::path> changed;
        for (const FileStamp& stamp : entry.stamps) {
            if (stamp.current()) continue;
            changed = stamp.path;
            if (refreshed.forgotten.insert(stamp.path).second) library_->forget(stamp.path);
        }
        if (!changed) continue;
        refreshed.assets.push_back(load(key, entry));
        if (entry.error)
            refreshed.failed.emplace_back(*changed, *entry.error);
        else
            refreshed.reloaded.push_back(*changed);
        any = true;
    }
    return any;
}

} // namespace fold
