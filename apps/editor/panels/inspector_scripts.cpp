// A script's properties: a row for each that its file defines.
#include "panels/inspector.hpp"

#include "widgets/text.hpp"

#include <foldspace/script/scripts.hpp>

#include <QFile>
#include <QFileDialog>
#include <QFileInfo>

namespace fold::editor {
namespace {

std::optional<FieldType> type_of_property(const Data& usual) {
    if (usual.boolean()) return FieldType::boolean;
    if (usual.number()) return FieldType::number;
    if (usual.vector3()) return FieldType::vector3;
    if (usual.text()) return FieldType::text;
    return usual.is_object() ? std::optional(FieldType::data) : std::nullopt;
}

} // namespace

QString Inspector::script_shape() const {
    const auto* script = document_.scene().get<Script>(document_.current());
    if (script == nullptr) return {};
    const qint64 written = QFileInfo(qt(script->file)).lastModified().toMSecsSinceEpoch();
    return QString("%1 %2 %3").arg(qt(script->file), qt(name_of(script->stock))).arg(written);
}

void Inspector::add_script(const ComponentInfo& kind, const Subject& subject) {
    const std::vector<ObjectId>& objects = shape_->objects;
    const Scene& scene = document_.scene();
    const Script script = *scene.get<Script>(objects.back());
    const bool all_alike = std::ranges::all_of(objects, [&](ObjectId object) {
        const auto* other = scene.get<Script>(object);
        return other != nullptr && other->file == script.file && other->stock == script.stock;
    });
    const Data defaults = all_alike ? default_properties(script).value_or(Data()) : Data();
    const auto fields = std::make_shared<std::vector<FieldInfo>>();
    for (const std::string& key : defaults.keys())
        if (const std::optional<FieldType> type = type_of_property(defaults[key]))
            fields->push_back({.key = key, .type = *type, .default_json = defaults[key].to_json()});
    const bool shows_all =
        !fields->empty() && fields->size() == defaults.size() &&
        std::ranges::all_of(script.properties.keys(), [&](const std::string& key) { return !defaults[key].is_null(); });
    // Otherwise the free-form rows of `properties`, which is the last field, stay.
    add_form(std::span(kind.fields).first(kind.fields.size() - (shows_all ? 1 : 0)), subject);

    const auto own = [subject](std::size_t index) { return subject.read(index)["properties"]; };
    const auto read = [own, defaults, fields](std::size_t index) {
        Data all = defaults;
        const Data set = own(index);
        for (const std::string& key : set.keys()) all.set(key, set[key]);
        return all;
    };
    const auto write = [subject, own, defaults](std::size_t index, const Data& patch) {
        Data set = own(index);
        for (const std::string& key : patch.keys()) set.set(key, patch[key]);
        for (const std::string& key : patch.keys())
            if (patch[key] == defaults[key]) set.remove(key);
        return subject.write(index, object_of({{"properties", set}}));
    };
    // The form's subject keeps its fields alive.
    add_form(*fields, {"properties", objects.size(), read, write});
    if (script.path.empty() && script.stock != StockScript::none && !read_only_)
        add_button("Copy to a File…", [this, subject, stock = script.stock] { copy_stock_script(stock, subject); });
}

void Inspector::copy_stock_script(StockScript stock, const Subject& subject) {
    const QString chosen = QFileDialog::getSaveFileName(window(), "Copy the Script",
                                                        qt_path(document_.folder() / (name_of(stock) + ".lua")),
                                                        file_filter("Lua", {".lua"}));
    if (chosen.isEmpty()) return;
    const std::filesystem::path path = file_path(chosen);
    if (const Result<> free = document_.level().check_outputs({&path, 1}); !free) return document_.report(free.error());
    QFile file(chosen);
    const std::string_view text = stock_text(stock);
    if (!file.open(QFile::WriteOnly) || file.write(text.data(), std::ssize(text)) < 0 || !file.flush())
        return document_.say(chosen + ": " + file.errorString(), true);
    const Data patch = object_of({{"path", document_.level().path_to(path)}, {"stock", "none"}});
    document_.edit_each("Copy Script", subject.count, [&](std::size_t index) { return subject.write(index, patch); });
}

} // namespace fold::editor
