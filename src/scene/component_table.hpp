#pragma once

#include <foldspace/scene/record.hpp>

#include <span>
#include <string_view>

/// The declared components: the built-in ones, and then those that the program has registered. A record, and a list of
/// them, lives as long as the program.
namespace fold {

using detail::Field, detail::Loaded, detail::Record, detail::Storage;

/// In the order in which a level saves them.
std::span<const Record* const> component_records();
/// Those that have a field of that type, at any depth.
std::span<const Record* const> records_with(FieldType type);
/// Null for a key or a type that is not declared.
const Record* find_record(std::string_view key);
const Record* find_record(const detail::ComponentType& type);

const Record& material_record();
/// The root's environment has the fields of the component "space".
const Record& environment_record();

} // namespace fold
