#pragma once

#include <foldspace/core/data.hpp>

#include <QString>

/// What forms need of the library's JSON values.
namespace fold::editor {

/// Null if the text is not JSON.
Data data_from(std::string json);
/// Empty or zero if the value has another type.
QString text_of(const Data& value);
double number_of(const Data& value);

Data object_of(std::initializer_list<std::pair<std::string_view, Data>> members);
/// A member that is null counts.
bool has_member(const Data& object, std::string_view key);
/// With no value, the member or the item is removed. An item past the end is added.
Data with_member(Data object, std::string_view key, const std::optional<Data>& value);
Data with_item(const Data& list, std::size_t index, const std::optional<Data>& value);

} // namespace fold::editor
