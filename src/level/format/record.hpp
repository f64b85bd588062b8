#pragma once

#include "core/json.hpp"
#include "scene/field_values.hpp"

#include <foldspace/level/problem.hpp>

/// How declared structs are read from JSON and written to it.
namespace fold {

/// Keys that this version does not know, kept for saving: the JSON of each, by the keys that lead to it.
using UnknownKeys = std::map<std::vector<std::string>, std::string>;

/// What reading one object, material or environment has found.
struct Reading {
    std::vector<std::string_view> keys; ///< Those that lead to the value being read.
    std::vector<Problem> problems;      ///< Without file, object or line.
    UnknownKeys unknown;

    /// The keys, as a message names them.
    std::string where() const;
    /// Reports that the value being read is not what it should be. Returns false.
    bool refuse(const char* code, const Json& value, const std::string& wanted);
    void keep_unknown(const std::string& key, const Json& value, const std::vector<std::string_view>& known);
};

struct Writing {
    std::string& out;
    bool defaults = false; ///< Also write the fields that have their default.
    const UnknownKeys* unknown = nullptr;
    std::function<std::string(const std::string&)> moved_path; ///< If set, paths go through it.
    std::vector<std::string> keys;                             ///< Those that lead to the value being written.

    /// Adds the unknown keys of the object being written.
    void write_unknown();
};

/// Sets the fields that the JSON names. Returns false if it is not an object at all.
bool read_record(const Json& json, void* value, const Record& record, Reading& reading);
void write_record(const void* value, const Record& record, Writing& writing);

/// One field of a struct. If the JSON will not do, the field stays as it was.
void read_member(const Json& json, void* owner, const Field& field, Reading& reading);
void write_member(const void* owner, const Field& field, Writing& writing);

/// The JSON of a field's default.
std::string default_json(const Field& field, const Record& record);

/// Reads between `fewest` and `numbers.size()` numbers within a field's range, and returns how many, or 0.
std::size_t read_numbers(const Json& json, std::span<double> numbers, std::size_t fewest, const Field& field,
                         Reading& reading);

} // namespace fold
