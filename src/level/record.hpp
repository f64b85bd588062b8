#pragma once

#include "level/json.hpp"

#include <foldspace/level/fields.hpp>

/// How the structs of a scene are read from and written to JSON, by the descriptions in format.cpp.
namespace fold {

struct Field;
struct Record;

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

/// What can be done with a value of one type.
struct Codec {
    FieldType type;
    bool optional;
    /// Returns false, with the value unchanged, if the JSON will not do.
    bool (*read)(const Json& json, void* value, const Field& field, Reading& reading);
    void (*write)(const void* value, const Field& field, Writing& writing);
    bool (*equal)(const void* a, const void* b, const Field& field);
    void (*assign)(void* to, const void* from);
};

/// Defined for the type of every field in the format.
template <class T>
const Codec& codec_of();

struct Field : FieldInfo {
    const Codec* codec = nullptr;
    std::size_t offset = 0;
    const Record* record = nullptr; ///< A group's.
    bool always_written = false;
    bool never_zero = false;
    /// Drops what was loaded from the field's old value. It takes the struct that holds the field.
    void (*unload)(void* owner) = nullptr;

    void* in(void* owner) const { return static_cast<char*>(owner) + offset; }
    const void* in(const void* owner) const { return static_cast<const char*>(owner) + offset; }
};

/// The description of one struct.
struct Record {
    const detail::ComponentType* type = nullptr;
    std::shared_ptr<const void> defaults;
    std::vector<Field> fields;
    bool has_shorthand = false; ///< A bare string stands for an object with only the first field.

    /// A copy to change: of a value, or with null of the defaults.
    std::shared_ptr<void> draft(const void* value = nullptr) const {
        return std::const_pointer_cast<void>(type->copy(value != nullptr ? value : defaults.get()));
    }
};

/// Sets the fields that the JSON names. Returns false if it is not an object at all.
bool read_record(const Json& json, void* value, const Record& record, Reading& reading);
void write_record(const void* value, const Record& record, Writing& writing);
bool equal_records(const void* a, const void* b, const Record& record);

/// Reads between `fewest` and `numbers.size()` numbers within a field's range, and returns how many, or 0.
std::size_t read_numbers(const Json& json, std::span<double> numbers, std::size_t fewest, const Field& field,
                         Reading& reading);

/// The known word that a wrong one was most likely meant to be, or nothing if none is like it.
std::string_view nearest_word(std::string_view word, const std::vector<std::string_view>& known);

} // namespace fold
