// Which files a level is made of, so that nothing is written over them.
#include "level/files/named_files.hpp"

#include "core/files.hpp"
#include "level/quake/quake.hpp"
#include "scene/erased.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

// Error "would-overwrite": An output would replace a level, or a file that the level names.

namespace fold {
namespace fs = std::filesystem;
namespace {

class FileCollector {
public:
    FileCollector(const Level::State& level, std::function<void(const Document&)> visit)
        : level_(level), visit_(std::move(visit)) {}

    std::set<fs::path> collect() {
        add_document(*level_.own);
        while (!unread_levels_.empty()) {
            const fs::path file = std::move(unread_levels_.back());
            unread_levels_.pop_back();
            if (level_.documents.contains(file) || file == level_.own_key) continue;
            add_document(*read_document(file, level_.options, false));
        }
        return std::move(files_);
    }

private:
    void add_document(const Document& document) {
        if (visit_) visit_(document);
        const Scene& scene = document.scene;
        for (const Record* record : records_with(FieldType::file)) {
            for (const ObjectId object : objects_with(scene, *record->type))
                if (!scene.instance_of(object))
                    add_paths(*record, find_component(scene, object, *record->type), document.folder);
        }
        add_paths(environment_record(), &scene.root_environment(), document.folder);
        for (const std::string& name : scene.material_names())
            if (&document != level_.own.get() || !level_.imported_materials.contains(name))
                add_paths(material_record(), scene.material(name).get(), document.folder);

        // These know the buffers and images behind each model and graph.
        for (const fs::path& file : document.assets.files()) files_.insert(file);
        if (&document != level_.own.get())
            for (const FileStamp& stamp : document.stamps) files_.insert(stamp.path);
        if (!document.schema.empty()) files_.insert(resolve_path(document.folder, document.schema));
        if (&document == level_.own.get())
            for (const auto& [key, shown] : level_.documents) add_document(*shown);
    }

    void add_paths(const Record& record, const void* value, const fs::path& folder) {
        for_each_field(record, value, [&](const Field& field, const void*, const void* held) {
            if (field.type != FieldType::file || value_at<std::string>(held).empty()) return;
            const fs::path file = resolve_path(folder, value_at<std::string>(held));
            files_.insert(file);
            if (field.loaded == Loaded::members && levels_met_.insert(file_identity(file)).second)
                unread_levels_.push_back(file_identity(file));
        });
    }

    const Level::State& level_;
    std::function<void(const Document&)> visit_;
    std::set<fs::path> files_;
    std::set<fs::path> levels_met_;
    std::vector<fs::path> unread_levels_;
};

/// Whether a command could open the file as its level. One that is broken is known by its name.
bool is_level_file(const fs::path& file) {
    Result<std::string> text = read_file(file, max_level_bytes);
    if (text && text->empty()) return false;
    Json root;
    JsonNotes ignored;
    if (text && parse_json(std::move(*text), root, ignored, {"objects", [](const Json&, int) {}}))
        return root.contains("foldspace") || root.contains("objects") || root.contains("asset");
    const std::string name = file_identity(file).filename();
    return name.ends_with(".level.json") || name.ends_with(".level") || is_gltf(name) || is_quake_map(name);
}

} // namespace

std::set<fs::path> files_named(const Level::State& level, const std::function<void(const Document&)>& visit) {
    return FileCollector(level, visit).collect();
}

Result<> check_not_named(const std::set<fs::path>& named, const fs::path& file) {
    std::error_code absent;
    for (const fs::path& each : named)
        if (fs::equivalent(each, file, absent))
            return fail("would-overwrite",
                        fmt::format("{} is a file that the level uses. Write to another file.", file.string()));
    return {};
}

Result<> Level::check_outputs(std::span<const fs::path> outputs) const {
    std::optional<std::set<fs::path>> named;
    for (const fs::path& output : outputs) {
        // Writing leads through "absent/..", as it does through links.
        const fs::path file = file_identity(output);
        std::error_code absent;
        if (!fs::is_regular_file(file, absent)) continue;
        if (fs::equivalent(file, path(), absent) || is_level_file(file))
            return fail("would-overwrite", fmt::format("{} is a level. Write to another file.", output.string()));
        if (!named) named = files_named(*state_);
        if (Result<> free = check_not_named(*named, file); !free) return free;
    }
    return {};
}

} // namespace fold
