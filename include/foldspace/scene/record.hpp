#pragma once

#include <foldspace/scene/column.hpp>
#include <foldspace/scene/field_info.hpp>

/// A declaration with its C++ types erased. Nothing here is for programs to name.
namespace fold::detail {

/// No number in a scene is larger, and no scale or size nearer zero than its reciprocal. Products of a few such numbers
/// still fit the GPU's single precision.
inline constexpr double largest_number = 1e12;
inline constexpr double smallest_size = 1 / largest_number;

/// A field's C++ type, or for a `std::optional` the type inside it.
enum class Storage {
    boolean,
    int32,
    uint32,
    float32,
    float64,
    vec2,
    vec3,
    vec4,
    dvec2,
    dvec3,
    text,
    choice,
    group,
    links,
    parameters,
    graph,
    list,
    data,
};

/// What a level puts beside a file's path.
enum class Loaded { nothing, model, image, hdr_image, whole_path, members };

struct Record;

struct Field : FieldInfo {
    Storage storage = Storage::float64;
    std::size_t offset = 0;               ///< Of the member, in its struct.
    std::shared_ptr<const Record> record; ///< A group's. A list's has one field, at offset 0, which is the item.
    bool always_written = false;
    bool never_zero = false;
    bool needed = false;
    /// What a scene takes. It is wider than the range that a file may hold.
    double least_usable = -largest_number;
    double most_usable = largest_number;
    Loaded loaded = Loaded::nothing;
    std::size_t loaded_offset = 0;

    void (*assign)(void* member, const void* from) = nullptr;
    /// For a `std::optional`: its value or null, its value after it has been given one, and emptying it.
    const void* (*value_if_set)(const void* member) = nullptr;
    void* (*value_once_set)(void* member) = nullptr;
    void (*unset)(void* member) = nullptr;
    /// For an enum.
    std::size_t (*chosen)(const void* value) = nullptr;
    void (*choose)(void* value, std::size_t index) = nullptr;
    /// For a `std::vector`.
    std::size_t (*item_count)(const void* list) = nullptr;
    const void* (*item)(const void* list, std::size_t index) = nullptr;
    void (*resize)(void* list, std::size_t count) = nullptr;
};

/// One declared struct.
struct Record {
    std::string key; ///< A component's in a level. Empty for a group of fields.
    std::string description;
    const ComponentType* type = nullptr;
    std::size_t bytes = 0; ///< The struct's size.
    std::shared_ptr<const void> defaults;
    std::vector<Field> fields;
    bool has_shorthand = false;
    bool writes_shorthand = false;
};

} // namespace fold::detail
