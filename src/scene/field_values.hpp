#pragma once

#include "scene/component_table.hpp"

#include <foldspace/core/data.hpp>
#include <foldspace/scene/declaration.hpp>

#include <functional>

/// Reaching the fields of a declared struct whose type is not known.
namespace fold {

using detail::largest_number, detail::smallest_size;

/// A `T`, which is const if `Void` is.
template <class T, class Void>
auto& value_at(Void* address) {
    return *static_cast<std::conditional_t<std::is_const_v<Void>, const T, T>*>(address);
}

/// The member at an offset in a struct.
template <class Void>
Void* member_at(Void* owner, std::size_t offset) {
    return &value_at<char>(owner) + offset;
}

/// A field's value in its struct, or null for an optional one that is unset.
template <class Void>
Void* value_of(const Field& field, Void* owner) {
    Void* member = member_at(owner, field.offset);
    return field.value_if_set != nullptr ? const_cast<Void*>(field.value_if_set(member)) : member;
}

/// One item of a list, which is the only field of the list's record.
template <class Void>
Void* item_of(const Field& field, Void* list, std::size_t index) {
    return const_cast<Void*>(field.item(list, index));
}

/// Calls `visit(field, owner, value)` for each field that is set, and for those of the groups and lists in it. `owner`
/// is the struct that holds the field.
template <class Void, class Visit>
void for_each_field(const Record& record, Void* owner, const Visit& visit) {
    for (const Field& field : record.fields) {
        Void* value = value_of(field, owner);
        if (value == nullptr) continue;
        if (field.storage == Storage::list)
            for (std::size_t index = 0; index < field.item_count(value); ++index)
                for_each_field(*field.record, item_of(field, value, index), visit);
        else if (field.record)
            for_each_field(*field.record, value, visit);
        else
            visit(field, owner, value);
    }
}

/// Calls `visit` with a field's value as its own type. It does nothing for a choice, a group, a list or a graph.
template <class Void, class Visit>
void visit_plain_value(const Field& field, Void* value, const Visit& visit) {
    switch (field.storage) {
    case Storage::boolean: return visit(value_at<bool>(value));
    case Storage::int32: return visit(value_at<int>(value));
    case Storage::uint32: return visit(value_at<std::uint32_t>(value));
    case Storage::float32: return visit(value_at<float>(value));
    case Storage::float64: return visit(value_at<double>(value));
    case Storage::vec2: return visit(value_at<vec2>(value));
    case Storage::vec3: return visit(value_at<vec3>(value));
    case Storage::vec4: return visit(value_at<vec4>(value));
    case Storage::dvec2: return visit(value_at<dvec2>(value));
    case Storage::dvec3: return visit(value_at<dvec3>(value));
    case Storage::text: return visit(value_at<std::string>(value));
    case Storage::links: return visit(value_at<detail::Links>(value));
    case Storage::parameters: return visit(value_at<detail::Parameters>(value));
    case Storage::data: return visit(value_at<Data>(value));
    case Storage::choice:
    case Storage::group:
    case Storage::list:
    case Storage::graph: return;
    }
}

/// A copy to change: of a value, or with null of the defaults.
std::shared_ptr<void> draft_of(const Record& record, const void* value = nullptr);

/// Whether any field, at any depth, has that type.
bool has_field(const Record& record, FieldType type);

/// The JSON of a material's graph, if it is written in place or was made by a program.
const std::string& graph_text(const Material& material);

/// Whether a field, or every field, of two structs would be saved the same.
bool equal_fields(const Field& field, const void* owner, const void* other);
bool equal_records(const Record& record, const void* value, const void* other);

/// The first field with a number that no system could compute with, or a choice that has no word. Null if none has.
const Field* first_unusable(const Record& record, const void* value);
/// The first field with a number that a level file may not hold. Null if none has.
const Field* first_out_of_range(const Record& record, const void* value);

/// Whether something is loaded beside a file's path, and dropping it. Both take the struct that holds the field.
bool is_loaded(const Field& field, const void* owner);
void unload(const Field& field, void* owner);

} // namespace fold
