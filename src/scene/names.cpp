#include "scene/names.hpp"

#include "scene/erased.hpp"

namespace fold {

void for_each_name(const Scene& scene, ObjectId object, FieldType kind,
                   const std::function<void(const Field&, const std::string&)>& visit) {
    for (const Record* record : records_with(kind)) {
        const void* value = find_component(scene, object, *record->type);
        if (value == nullptr) continue;
        for_each_field(*record, value, [&](const Field& field, const void*, const void* held) {
            if (field.type == kind && !value_at<std::string>(held).empty()) visit(field, value_at<std::string>(held));
        });
    }
}

std::vector<ObjectId> objects_naming(const Scene& scene, FieldType kind) {
    std::vector<ObjectId> found;
    std::vector<bool> listed(scene.row_count());
    for (const Record* record : records_with(kind)) {
        for (const ObjectId object : objects_with(scene, *record->type)) {
            if (!listed[object.row]) found.push_back(object);
            listed[object.row] = true;
        }
    }
    return found;
}

bool map_names(const Record& record, void* value, FieldType kind, const NameMap& mapped) {
    bool changed = false;
    for_each_field(record, value, [&](const Field& field, void*, void* held) {
        if (field.type != kind) return;
        auto& name = value_at<std::string>(held);
        std::string replacement = mapped(name);
        changed = changed || replacement != name;
        name = std::move(replacement);
    });
    return changed;
}

bool map_names(Scene& scene, ObjectId object, FieldType kind, const NameMap& mapped) {
    bool any = false;
    for (const Record* record : records_with(kind)) {
        const void* value = find_component(scene, object, *record->type);
        if (value == nullptr) continue;
        any = true;
        const std::shared_ptr<void> draft = draft_of(*record, value);
        if (map_names(*record, draft.get(), kind, mapped)) put_component(scene, object, *record->type, draft.get());
    }
    return any;
}

} // namespace fold
