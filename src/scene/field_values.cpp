#include "scene/field_values.hpp"

#include <algorithm>

namespace fold {
namespace {

/// Whether a test holds for every number in a value.
template <class Value, class Test>
bool all_numbers(const Value& value, const Test& test) {
    if constexpr (std::is_same_v<Value, detail::Parameters>) {
        return std::ranges::all_of(value, [&](const auto& named) { return all_numbers(named.second, test); });
    } else if constexpr (requires { value.x; }) {
        for (int axis = 0; axis < Value::length(); ++axis)
            if (!test(value[axis])) return false;
        return true;
    } else if constexpr (std::is_arithmetic_v<Value>) {
        return test(value);
    } else {
        return true;
    }
}

/// Compared in the number's own precision, since a limit such as 0.1 is rounded on its way into a float.
template <class Number>
bool is_between(Number number, double low, double high) {
    using Compared = std::conditional_t<std::is_same_v<Number, float>, float, double>;
    const auto compared = static_cast<Compared>(number);
    return compared >= static_cast<Compared>(low) && compared <= static_cast<Compared>(high);
}

bool is_within(const Field& field, const void* value, double low, double high) {
    if (field.storage == Storage::choice) return field.chosen(value) < field.choices.size();
    const auto allowed = [&](auto number) {
        const bool is_zero = std::abs(static_cast<double>(number)) < smallest_size;
        return is_between(number, low, high) && !(field.never_zero && is_zero);
    };
    bool within = true;
    visit_plain_value(field, value, [&](const auto& typed) { within = all_numbers(typed, allowed); });
    return within;
}

bool equal_lists(const Field& field, const void* list, const void* other) {
    if (field.item_count(list) != field.item_count(other)) return false;
    for (std::size_t index = 0; index < field.item_count(list); ++index)
        if (!equal_records(*field.record, field.item(list, index), field.item(other, index))) return false;
    return true;
}

bool equal_values(const Field& field, const void* value, const void* other) {
    if (field.storage == Storage::list) return equal_lists(field, value, other);
    if (field.storage == Storage::group) return equal_records(*field.record, value, other);
    if (field.storage == Storage::choice) return field.chosen(value) == field.chosen(other);
    if (field.storage == Storage::graph) {
        const auto& one = value_at<Material>(value);
        const auto& two = value_at<Material>(other);
        return one.graph_path == two.graph_path && (!one.graph_path.empty() || graph_text(one) == graph_text(two));
    }
    bool equal = false;
    visit_plain_value(field, value, [&]<class Value>(const Value& typed) { equal = typed == value_at<Value>(other); });
    return equal;
}

template <class Void, class Visit>
void visit_loaded(const Field& field, Void* owner, const Visit& visit) {
    Void* member = member_at(owner, field.loaded_offset);
    switch (field.loaded) {
    case Loaded::model: return visit(value_at<std::shared_ptr<const Model>>(member));
    case Loaded::image: return visit(value_at<std::shared_ptr<const Image>>(member));
    case Loaded::hdr_image: return visit(value_at<std::shared_ptr<const HdrImage>>(member));
    case Loaded::whole_path: return visit(value_at<std::string>(member));
    case Loaded::nothing:
    case Loaded::members: return;
    }
}

} // namespace

std::shared_ptr<void> draft_of(const Record& record, const void* value) {
    return std::const_pointer_cast<void>(record.type->copy(value != nullptr ? value : record.defaults.get()));
}

bool has_field(const Record& record, FieldType type) {
    return std::ranges::any_of(record.fields, [&](const Field& field) {
        return field.type == type || (field.record && has_field(*field.record, type));
    });
}

const std::string& graph_text(const Material& material) {
    return material.graph_source.empty() && material.graph ? material.graph->source : material.graph_source;
}

bool equal_fields(const Field& field, const void* owner, const void* other) {
    const void* one = value_of(field, owner);
    const void* two = value_of(field, other);
    return one != nullptr && two != nullptr ? equal_values(field, one, two) : one == two;
}

bool equal_records(const Record& record, const void* value, const void* other) {
    return std::ranges::all_of(record.fields, [&](const Field& field) { return equal_fields(field, value, other); });
}

const Field* first_unusable(const Record& record, const void* value) {
    const Field* found = nullptr;
    for_each_field(record, value, [&](const Field& field, const void*, const void* held) {
        if (found == nullptr && !is_within(field, held, field.least_usable, field.most_usable)) found = &field;
    });
    return found;
}

const Field* first_out_of_range(const Record& record, const void* value) {
    for (const Field& field : record.fields) {
        // A default is not written, so it may be what no file can spell, such as an endless range.
        const void* held = value_of(field, value);
        if (held == nullptr || equal_fields(field, value, record.defaults.get())) continue;
        if (!is_within(field, held, field.minimum, field.maximum)) return &field;
        if (field.storage == Storage::group)
            if (const Field* inner = first_out_of_range(*field.record, held)) return inner;
        for (std::size_t index = 0; field.storage == Storage::list && index < field.item_count(held); ++index)
            if (first_out_of_range(*field.record, field.item(held, index)) != nullptr) return &field;
    }
    return nullptr;
}

bool is_loaded(const Field& field, const void* owner) {
    bool loaded = false;
    visit_loaded(field, owner, [&]<class Held>(const Held& held) { loaded = held != Held{}; });
    return loaded;
}

void unload(const Field& field, void* owner) {
    visit_loaded(field, owner, []<class Held>(Held& held) { held = Held{}; });
}

} // namespace fold
