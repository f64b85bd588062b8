#include "level/files/contents.hpp"

#include "core/files.hpp"
#include "level/files/named_files.hpp"
#include "scene/erased.hpp"

#include <foldspace/level/fields.hpp>
#include <foldspace/scene/rule_components.hpp>

namespace fold {
namespace {

void add_texts_of(const Data& data, std::set<std::string>& texts) {
    if (const std::optional<std::string> text = data.text()) texts.insert(*text);
    for (const std::string& key : data.keys()) add_texts_of(data[key], texts);
    for (std::size_t index = 0; data.is_list() && index < data.size(); ++index) add_texts_of(data[index], texts);
}

void add_contents_of(const Document& document, LevelContents& contents) {
    const Scene& scene = document.scene;
    contents.folders.insert(document.folder);
    for (const FileStamp& stamp : document.stamps) contents.files.insert(stamp.path);
    for (const Record* record : records_with(FieldType::text))
        for (const ObjectId object : objects_with(scene, *record->type))
            for_each_field(*record, find_component(scene, object, *record->type),
                           [&](const Field& field, const void*, const void* held) {
                               if (field.type == FieldType::text) contents.texts.insert(value_at<std::string>(held));
                           });
    for (const Record* record : records_with(FieldType::data))
        for (const ObjectId object : objects_with(scene, *record->type))
            for_each_field(*record, find_component(scene, object, *record->type),
                           [&](const Field& field, const void*, const void* held) {
                               if (field.storage == Storage::data)
                                   add_texts_of(value_at<Data>(held), contents.free_texts);
                           });
    for (const ObjectId object : scene.with<UserData>()) add_texts_of(data_of(scene, object), contents.free_texts);
    for (const std::string& name : scene.material_names())
        if (const auto& graph = scene.material(name)->graph) contents.graph_code.insert(graph->code);
    for (const ObjectId object : scene.with<GameSettings>())
        for (const std::string& pattern : scene.get<GameSettings>(object)->include)
            if (!scene.instance_of(object)) contents.included.emplace(document.folder, pattern);
}

void add_endings_of(const Record& record, std::set<std::string>& endings) {
    for (const Field& field : record.fields) {
        if (field.type == FieldType::file) endings.insert(field.choices.begin(), field.choices.end());
        if (field.record) add_endings_of(*field.record, endings);
    }
}

} // namespace

LevelContents contents_of(const Level& level) {
    LevelContents contents;
    const Level::State& state = level.state();
    std::vector<std::filesystem::path> schemas;
    const auto add_document = [&](const Document& document) {
        add_contents_of(document, contents);
        if (!document.schema.empty()) schemas.push_back(resolve_path(document.folder, document.schema));
    };
    contents.files.merge(files_named(state, add_document));
    for (const std::filesystem::path& schema : schemas) contents.files.erase(schema);
    for (const auto& [key, document] : state.documents) contents.shown.insert(key);
    add_texts_of(level.data(), contents.free_texts);
    contents.texts.insert(contents.free_texts.begin(), contents.free_texts.end());
    return contents;
}

std::set<std::string> readable_endings() {
    std::set<std::string> endings{".json"};
    for (const Record* record : records_with(FieldType::file)) add_endings_of(*record, endings);
    add_endings_of(material_record(), endings);
    return endings;
}

} // namespace fold
