#include "level/files/linked_assets.hpp"

#include "assets/hidden_nodes.hpp"
#include "assets/wad.hpp"
#include "core/files.hpp"
#include "core/jobs.hpp"
#include "scene/erased.hpp"
#include "scene/names.hpp"

#include <sys/stat.h>

namespace fold {
namespace fs = std::filesystem;
namespace {

/// Returns whether the member changed.
template <class T>
bool put_loaded(const Field& field, void* owner, const T& loaded) {
    return std::exchange(value_at<T>(member_at(owner, field.loaded_offset)), loaded) != loaded;
}

} // namespace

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

void for_each_asset(const Record& record, const void* value,
                    const std::function<void(LinkedAssets::Kind, const std::string&)>& visit) {
    using Kind = LinkedAssets::Kind;
    const auto visit_if_named = [&](Kind kind, const std::string& name) {
        if (!name.empty()) visit(kind, name);
    };
    for_each_field(record, value, [&](const Field& field, const void*, const void* held) {
        if (field.loaded == Loaded::model) visit_if_named(Kind::model, value_at<std::string>(held));
        if (field.loaded == Loaded::image) visit_if_named(Kind::image, value_at<std::string>(held));
        if (field.loaded == Loaded::hdr_image) visit_if_named(Kind::sky, value_at<std::string>(held));
        if (field.storage != Storage::graph) return;
        const auto& material = value_at<Material>(held);
        if (material.graph_path.empty())
            visit_if_named(Kind::graph_in_place, material.graph_source);
        else
            visit(Kind::graph, material.graph_path);
    });
}

std::vector<ObjectId> objects_with_assets(const Scene& scene) {
    return objects_naming(scene, FieldType::file);
}

std::shared_ptr<const void> LinkedAssets::load(const Key& key, Entry& entry) const {
    const fs::path file = key.first == Kind::graph_in_place ? folder_ / "" : resolve_path(folder_, key.second);
    std::vector<FileStamp> stamps;
    if (key.first == Kind::image && is_in_wad(file))
        for (const fs::path& behind : files_behind_wad_texture(file)) stamps.push_back(FileStamp::of(behind));
    else if (key.first != Kind::graph_in_place)
        stamps.push_back(FileStamp::of(file));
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

std::vector<fs::path> LinkedAssets::files() const {
    std::vector<fs::path> found;
    for (const auto& [key, entry] : entries_)
        for (const FileStamp& stamp : entry.stamps) found.push_back(stamp.path);
    return found;
}

bool LinkedAssets::link_file(const Field& field, void* owner, const std::string& path) {
    if (path.empty()) return false;
    switch (field.loaded) {
    case Loaded::model: return put_loaded(field, owner, get<Model>(Kind::model, path));
    case Loaded::image: return put_loaded(field, owner, get<Image>(Kind::image, path));
    case Loaded::hdr_image: return put_loaded(field, owner, get<HdrImage>(Kind::sky, path));
    case Loaded::whole_path: return put_loaded(field, owner, resolve_path(folder_, path).string());
    case Loaded::nothing:
    case Loaded::members: break;
    }
    return false;
}

bool LinkedAssets::link_model(ModelInstance& shown) {
    if (shown.path.empty()) return false;
    std::shared_ptr<const Model> model = get<Model>(Kind::model, shown.path);
    if (model && !shown.hidden.empty()) {
        std::weak_ptr<const Model>& known = partial_models_[{model.get(), shown.hidden}];
        const std::shared_ptr<const Model> partial = known.lock();
        known = model = partial ? partial : without_nodes(model, shown.hidden);
    }
    return std::exchange(shown.model, model) != model;
}

bool LinkedAssets::link_graph(Material& material) {
    const std::shared_ptr<const MaterialGraph> old = material.graph;
    if (!material.graph_path.empty()) {
        material.graph = get<MaterialGraph>(Kind::graph, material.graph_path);
    } else if (!material.graph_source.empty()) {
        // While an author's edit does not compile, the last graph that did stays.
        if (auto graph = get<MaterialGraph>(Kind::graph_in_place, material.graph_source))
            material.graph = std::move(graph);
    }
    return material.graph != old;
}

bool LinkedAssets::link_fields(const Record& record, void* value) {
    if (record.type->type == typeid(ModelInstance)) return link_model(value_at<ModelInstance>(value));
    bool changed = false;
    for_each_field(record, value, [&](const Field& field, void* owner, void* held) {
        if (field.type == FieldType::file) changed |= link_file(field, owner, value_at<std::string>(held));
        if (field.type == FieldType::graph) changed |= link_graph(value_at<Material>(held));
    });
    return changed;
}

void LinkedAssets::link(Scene& scene, ObjectId object) {
    for (const Record* record : records_with(FieldType::file)) {
        const void* old = find_component(scene, object, *record->type);
        if (old == nullptr) continue;
        const std::shared_ptr<void> linked = draft_of(*record, old);
        if (link_fields(*record, linked.get())) put_component(scene, object, *record->type, linked.get());
    }
}

void LinkedAssets::link_material(Scene& scene, const std::string& name) {
    const auto old = scene.material(name);
    if (!old) return;
    if (Material linked = *old; link_fields(material_record(), &linked)) scene.set_material(name, linked);
}

void LinkedAssets::link_environment(Scene& scene) {
    if (Space linked = scene.root_environment(); link_fields(environment_record(), &linked))
        scene.set_root_environment(linked);
}

void LinkedAssets::link_all(Scene& scene) {
    std::vector<std::pair<const Key, Entry>*> wanted;
    const auto want = [&](Kind kind, const std::string& path) {
        if (const auto [entry, added] = entries_.try_emplace({kind, path}); added) wanted.push_back(&*entry);
    };
    for (const Record* record : records_with(FieldType::file))
        for (const ObjectId object : objects_with(scene, *record->type))
            for_each_asset(*record, find_component(scene, object, *record->type), want);
    for_each_asset(environment_record(), &scene.root_environment(), want);
    const std::vector<std::string> materials = scene.material_names();
    for (const std::string& name : materials) for_each_asset(material_record(), scene.material(name).get(), want);

    std::vector<std::shared_ptr<const void>> held(wanted.size());
    parallel_for(wanted.size(), [&](std::size_t at) { held[at] = load(wanted[at]->first, wanted[at]->second); });

    for (const ObjectId object : objects_with_assets(scene)) link(scene, object);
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
