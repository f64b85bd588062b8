#pragma once

#include <foldspace/core/math.hpp>

#include <string>
#include <vector>

/// What a declaration says of a component, for tools that treat every component alike.
namespace fold {

enum class FieldType {
    boolean,
    integer,
    number,
    vector2,
    vector3,
    color,       ///< Three linear numbers.
    color_alpha, ///< Four.
    text,
    choice,     ///< One of `choices`.
    file,       ///< A path, to a file with one of the endings in `choices`.
    material,   ///< A material's name.
    object,     ///< An object's id.
    link,       ///< A link's name.
    group,      ///< An object with `fields` of its own: fog, a sky, a texture.
    links,      ///< An object from link names to link names.
    graph,      ///< A path, or a material graph in place.
    parameters, ///< An object from names to between one and four numbers.
    list,       ///< Any number of items, each as the one of `fields` describes.
    data,       ///< An object of any JSON, or null.
};

struct FieldInfo {
    std::string key;
    FieldType type = FieldType::number;
    std::string description;
    std::string default_json;
    bool optional = false;      ///< It may be unset, which is spelt null.
    double minimum = -infinity; ///< Of each number. Both ends are allowed.
    double maximum = infinity;
    std::vector<std::string> choices;
    std::vector<FieldInfo> fields;
    bool extent = false; ///< It is the size of a box round the object, which an editor outlines.
    bool rare = false;   ///< Few authors set it, so an editor tucks it away.
    /// If there is a key, this field matters only while that field of the same struct has one of the values, or with
    /// `unless` none of them. A value is spelt as in a level, without quotes or spaces.
    struct Condition {
        std::string key;
        std::vector<std::string> values;
        bool unless = false;
    } condition;
};

struct ComponentInfo {
    std::string key;
    std::string description;
    std::vector<FieldInfo> fields;
    bool free_form = false; ///< Its value is any JSON, and is set whole. Only "data" is.
};

} // namespace fold
