// Reading and writing each type of value in the format.
#include "level/record.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <nlohmann/json.hpp>
#include <strings.h>

#include <algorithm>

namespace fold {
namespace {

template <class T>
concept Group = std::same_as<T, Fog> || std::same_as<T, Sky> || std::same_as<T, Texture>;
template <class T>
concept Choice = std::is_enum_v<T>;
template <class T>
concept Whole = std::same_as<T, int> || std::same_as<T, std::uint32_t>;

using Links = std::map<std::string, std::string>;
using Parameters = std::map<std::string, vec4>;

bool read(const Json& json, bool& value, const Field&, Reading& reading) {
    if (!json.is_boolean()) return reading.refuse("wrong-type", json, "true or false, without quotes");
    value = json.get<bool>();
    return true;
}

void write(bool value, const Field&, Writing& writing) {
    writing.out += value ? "true" : "false";
}

template <std::floating_point T>
bool read(const Json& json, T& value, const Field& field, Reading& reading) {
    double number = 0;
    if (read_numbers(json, {&number, 1}, 1, field, reading) == 0) return false;
    value = static_cast<T>(number);
    return true;
}

template <std::floating_point T>
void write(T value, const Field&, Writing& writing) {
    write_number(writing.out, value);
}

template <Whole T>
bool read(const Json& json, T& value, const Field& field, Reading& reading) {
    double number = 0;
    if (!read(json, number, field, reading)) return false;
    if (number != std::floor(number)) return reading.refuse("bad-value", json, "a whole number");
    value = static_cast<T>(number);
    return true;
}

template <Whole T>
void write(T value, const Field&, Writing& writing) {
    writing.out += std::to_string(value);
}

/// A colour may leave out its alpha.
template <int count, class T>
bool read(const Json& json, glm::vec<count, T>& value, const Field& field, Reading& reading) {
    std::array<double, 4> numbers{1, 1, 1, 1};
    if (read_numbers(json, {numbers.data(), count}, std::min(count, 3), field, reading) == 0) return false;
    for (int at = 0; at < count; ++at) value[at] = static_cast<T>(numbers[at]);
    return true;
}

template <int count, class T>
void write(const glm::vec<count, T>& value, const Field&, Writing& writing) {
    for (int at = 0; at < count; ++at) {
        writing.out += at == 0 ? "[" : ", ";
        write_number(writing.out, value[at]);
    }
    writing.out += ']';
}

bool read(const Json& json, std::string& value, const Field& field, Reading& reading) {
    if (!json.is_string()) return reading.refuse("wrong-type", json, "text, in quotes");
    const auto& text = json.get_ref<const std::string&>();
    const auto is_control = [](unsigned char letter) { return letter < ' '; };
    if (field.type == FieldType::file && std::any_of(text.begin(), text.end(), is_control))
        return reading.refuse("bad-value", json, "each backslash twice, or use slashes");
    value = text;
    return true;
}

void write(const std::string& value, const Field& field, Writing& writing) {
    write_text(writing.out, field.type == FieldType::file && writing.moved_path ? writing.moved_path(value) : value);
}

template <Choice T>
bool read(const Json& json, T& value, const Field& field, Reading& reading) {
    for (std::size_t index = 0; json.is_string() && index < field.choices.size(); ++index) {
        if (strcasecmp(json.get_ref<const std::string&>().c_str(), field.choices[index].c_str()) != 0) continue;
        value = static_cast<T>(index);
        return true;
    }
    return reading.refuse(json.is_string() ? "bad-value" : "wrong-type", json,
                          fmt::format("one of \"{}\"", fmt::join(field.choices, "\", \"")));
}

template <Choice T>
void write(T value, const Field& field, Writing& writing) {
    write_text(writing.out, field.choices.at(static_cast<std::size_t>(value)));
}

template <Group T>
bool read(const Json& json, T& value, const Field& field, Reading& reading) {
    return read_record(json, &value, *field.record, reading);
}

template <Group T>
void write(const T& value, const Field& field, Writing& writing) {
    const std::size_t start = writing.out.size();
    write_record(&value, *field.record, writing);
    if constexpr (std::same_as<T, Texture>) {
        std::string path;
        write_text(path, writing.moved_path ? writing.moved_path(value.path) : value.path);
        if (writing.out.substr(start) == "{\"path\": " + path + "}")
            writing.out.replace(start, std::string::npos, path);
    }
}

bool read(const Json& json, Links& value, const Field&, Reading& reading) {
    if (!json.is_object() || !std::all_of(json.begin(), json.end(), [](const Json& each) { return each.is_string(); }))
        return reading.refuse("wrong-type", json, R"(an object of names, such as {"door": "cellar"})");
    value = json.get<Links>();
    return true;
}

void write(const Links& value, const Field&, Writing& writing) {
    write_json(writing.out, Json(value));
}

/// One number stands for all four. Of a shorter list the rest are 0, but a colour's alpha is 1.
bool read(const Json& json, Parameters& value, const Field& field, Reading& reading) {
    if (!json.is_object()) return reading.refuse("wrong-type", json, R"(an object of numbers, such as {"speed": 2})");
    value.clear();
    for (const auto& [name, each] : json.get_ref<const Json::object_t&>()) {
        dvec4 numbers{0, 0, 0, 1};
        reading.keys.emplace_back(name);
        const std::size_t count = read_numbers(each, {&numbers[0], 4}, 1, field, reading);
        reading.keys.pop_back();
        if (count > 0) value[name] = count == 1 ? dvec4(numbers.x) : numbers;
    }
    return true;
}

void write(const Parameters& value, const Field& field, Writing& writing) {
    writing.out += '{';
    for (const auto& [name, numbers] : value) {
        write_key(writing.out, name);
        if (numbers == vec4(numbers.x))
            write(numbers.x, field, writing);
        else if (numbers.w != 1)
            write(numbers, field, writing);
        else
            write(vec3(numbers), field, writing);
    }
    writing.out += '}';
}

/// A material's "graph" is spread over several of its members, so that field is the whole material.
void assign_graph(Material& to, const Material& from) {
    to.graph = from.graph;
    to.graph_path = from.graph_path;
    to.graph_source = from.graph_source;
}

const std::string& graph_text(const Material& material) {
    return material.graph_source.empty() && material.graph ? material.graph->source : material.graph_source;
}

bool read(const Json& json, Material& value, const Field&, Reading& reading) {
    if (!json.is_string() && !json.is_object())
        return reading.refuse("wrong-type", json, "a path, or a graph in braces");
    value.graph_path = json.is_string() ? json.get<std::string>() : "";
    value.graph_source.clear();
    if (json.is_object()) write_json(value.graph_source, json);
    if (value.graph_path.empty() && value.graph_source.empty()) value.graph = nullptr;
    return true;
}

void move_paths(Json& json, const Writing& writing) {
    if (!json.is_structured()) return;
    if (const Json* path = member(json, "path"); path != nullptr && path->is_string())
        json["path"] = writing.moved_path(path->get<std::string>());
    for (Json& each : json) move_paths(each, writing);
}

void write(const Material& value, const Field&, Writing& writing) {
    if (!value.graph_path.empty())
        return write_text(writing.out, writing.moved_path ? writing.moved_path(value.graph_path) : value.graph_path);
    Json graph;
    if (!parse_json(graph_text(value), graph)) graph = nullptr;
    if (writing.moved_path) move_paths(graph, writing);
    write_json(writing.out, graph);
}

template <class T>
bool read(const Json& json, std::optional<T>& value, const Field& field, Reading& reading) {
    T draft = value.value_or(T{});
    if (!read(json, draft, field, reading)) return false;
    value = draft;
    return true;
}

template <class T>
void write(const std::optional<T>& value, const Field& field, Writing& writing) {
    if (value)
        write(*value, field, writing);
    else
        writing.out += "null";
}

/// Whether two values would be written the same.
template <class T>
bool equal(const T& a, const T& b, const Field& field) {
    if constexpr (Group<T>)
        return equal_records(&a, &b, *field.record);
    else if constexpr (std::same_as<T, Material>)
        return a.graph_path == b.graph_path && (!a.graph_path.empty() || graph_text(a) == graph_text(b));
    else
        return a == b;
}

template <class T>
bool equal(const std::optional<T>& a, const std::optional<T>& b, const Field& field) {
    return a && b ? equal(*a, *b, field) : !a && !b;
}

template <class T>
constexpr bool is_optional = false;
template <class T>
constexpr bool is_optional<std::optional<T>> = true;

template <class T>
constexpr FieldType type_of() {
    if constexpr (is_optional<T>) return type_of<typename T::value_type>();
    if (std::same_as<T, bool>) return FieldType::boolean;
    if (Whole<T>) return FieldType::integer;
    if (std::same_as<T, vec2>) return FieldType::vector2;
    if (std::same_as<T, dvec3>) return FieldType::vector3;
    if (std::same_as<T, vec3>) return FieldType::color;
    if (std::same_as<T, vec4>) return FieldType::color_alpha;
    if (std::same_as<T, std::string>) return FieldType::text;
    if (Choice<T>) return FieldType::choice;
    if (Group<T>) return FieldType::group;
    if (std::same_as<T, Links>) return FieldType::links;
    if (std::same_as<T, Parameters>) return FieldType::parameters;
    if (std::same_as<T, Material>) return FieldType::graph;
    return FieldType::number;
}

} // namespace

template <class T>
const Codec& codec_of() {
    static constexpr Codec codec{
        .type = type_of<T>(),
        .optional = is_optional<T>,
        .read = [](const Json& json, void* value, const Field& field,
                   Reading& reading) { return read(json, *static_cast<T*>(value), field, reading); },
        .write = [](const void* value, const Field& field,
                    Writing& writing) { write(*static_cast<const T*>(value), field, writing); },
        .equal = [](const void* a, const void* b,
                    const Field& field) { return equal(*static_cast<const T*>(a), *static_cast<const T*>(b), field); },
        .assign =
            [](void* to, const void* from) {
                if constexpr (std::same_as<T, Material>)
                    assign_graph(*static_cast<T*>(to), *static_cast<const T*>(from));
                else
                    *static_cast<T*>(to) = *static_cast<const T*>(from);
            }};
    return codec;
}

template const Codec& codec_of<bool>();
template const Codec& codec_of<int>();
template const Codec& codec_of<std::uint32_t>();
template const Codec& codec_of<float>();
template const Codec& codec_of<double>();
template const Codec& codec_of<vec2>();
template const Codec& codec_of<vec3>();
template const Codec& codec_of<vec4>();
template const Codec& codec_of<dvec3>();
template const Codec& codec_of<std::string>();
template const Codec& codec_of<Shape>();
template const Codec& codec_of<OpeningShape>();
template const Codec& codec_of<LightType>();
template const Codec& codec_of<AlphaMode>();
template const Codec& codec_of<Wrap>();
template const Codec& codec_of<Texture>();
template const Codec& codec_of<Links>();
template const Codec& codec_of<Parameters>();
template const Codec& codec_of<Material>();
template const Codec& codec_of<std::optional<double>>();
template const Codec& codec_of<std::optional<vec3>>();
template const Codec& codec_of<std::optional<dvec3>>();
template const Codec& codec_of<std::optional<Shape>>();
template const Codec& codec_of<std::optional<Fog>>();
template const Codec& codec_of<std::optional<Sky>>();

} // namespace fold
