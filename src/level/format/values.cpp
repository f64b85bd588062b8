// Reading and writing each type of value in the format.
#include "level/format/record.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <nlohmann/json.hpp>
#include <strings.h>

#include <algorithm>

namespace fold {
namespace {

template <class T>
concept Whole = std::same_as<T, int> || std::same_as<T, std::uint32_t>;

using detail::Links, detail::Parameters;

bool read_plain(const Json& json, bool& value, const Field&, Reading& reading) {
    if (!json.is_boolean()) return reading.refuse("wrong-type", json, "true or false, without quotes");
    value = json.get<bool>();
    return true;
}

void write_plain(bool value, const Field&, Writing& writing) {
    writing.out += value ? "true" : "false";
}

template <std::floating_point T>
bool read_plain(const Json& json, T& value, const Field& field, Reading& reading) {
    double number = 0;
    if (read_numbers(json, {&number, 1}, 1, field, reading) == 0) return false;
    value = static_cast<T>(number);
    return true;
}

template <std::floating_point T>
void write_plain(T value, const Field&, Writing& writing) {
    write_number(writing.out, value);
}

template <Whole T>
bool read_plain(const Json& json, T& value, const Field& field, Reading& reading) {
    double number = 0;
    if (!read_plain(json, number, field, reading)) return false;
    if (number != std::floor(number)) return reading.refuse("bad-value", json, "a whole number");
    value = static_cast<T>(number);
    return true;
}

template <Whole T>
void write_plain(T value, const Field&, Writing& writing) {
    writing.out += std::to_string(value);
}

/// A colour may leave out its alpha.
template <int count, class T>
bool read_plain(const Json& json, glm::vec<count, T>& value, const Field& field, Reading& reading) {
    std::array<double, 4> numbers{1, 1, 1, 1};
    if (read_numbers(json, {numbers.data(), count}, std::min(count, 3), field, reading) == 0) return false;
    for (int at = 0; at < count; ++at) value[at] = static_cast<T>(numbers[at]);
    return true;
}

template <int count, class T>
void write_plain(const glm::vec<count, T>& value, const Field&, Writing& writing) {
    for (int at = 0; at < count; ++at) {
        writing.out += at == 0 ? "[" : ", ";
        write_number(writing.out, value[at]);
    }
    writing.out += ']';
}

bool read_plain(const Json& json, std::string& value, const Field& field, Reading& reading) {
    if (!json.is_string()) return reading.refuse("wrong-type", json, "text, in quotes");
    const auto& text = json.get_ref<const std::string&>();
    const auto is_control = [](unsigned char letter) { return letter < ' '; };
    if (field.type == FieldType::file && std::any_of(text.begin(), text.end(), is_control))
        return reading.refuse("bad-value", json, "each backslash twice, or use slashes");
    value = text;
    return true;
}

void write_plain(const std::string& value, const Field& field, Writing& writing) {
    write_text(writing.out, field.type == FieldType::file && writing.moved_path ? writing.moved_path(value) : value);
}

bool read_choice(const Json& json, void* value, const Field& field, Reading& reading) {
    for (std::size_t index = 0; json.is_string() && index < field.choices.size(); ++index) {
        if (strcasecmp(json.get_ref<const std::string&>().c_str(), field.choices[index].c_str()) != 0) continue;
        field.choose(value, index);
        return true;
    }
    return reading.refuse(json.is_string() ? "bad-value" : "wrong-type", json,
                          fmt::format("one of \"{}\"", fmt::join(field.choices, "\", \"")));
}

/// A group that sets only its first field may be written as that field alone.
void write_group(const void* value, const Record& record, Writing& writing) {
    const std::size_t start = writing.out.size();
    write_record(value, record, writing);
    if (!record.writes_shorthand) return;
    std::string first;
    Writing alone{.out = first, .moved_path = writing.moved_path};
    write_member(value, record.fields.front(), alone);
    if (writing.out.substr(start) == fmt::format("{{\"{}\": {}}}", record.fields.front().key, first))
        writing.out.replace(start, std::string::npos, first);
}

bool read_plain(const Json& json, Links& value, const Field&, Reading& reading) {
    if (!json.is_object() || !std::all_of(json.begin(), json.end(), [](const Json& each) { return each.is_string(); }))
        return reading.refuse("wrong-type", json, R"(an object of names, such as {"door": "cellar"})");
    value = json.get<Links>();
    return true;
}

void write_plain(const Links& value, const Field&, Writing& writing) {
    write_json(writing.out, Json(value));
}

bool read_plain(const Json& json, Data& value, const Field&, Reading& reading) {
    if (!json.is_object()) return reading.refuse("wrong-type", json, "an object, in braces");
    std::string text;
    write_json(text, json);
    value = json.empty() ? Data() : Data::parse(std::move(text)).value_or(Data());
    return true;
}

void write_plain(const Data& value, const Field&, Writing& writing) {
    writing.out += value.is_null() ? "{}" : value.to_json();
}

/// One number stands for all four. Of a shorter list the rest are 0, but a colour's alpha is 1.
bool read_plain(const Json& json, Parameters& value, const Field& field, Reading& reading) {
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

void write_plain(const Parameters& value, const Field& field, Writing& writing) {
    writing.out += '{';
    for (const auto& [name, numbers] : value) {
        write_key(writing.out, name);
        if (numbers == vec4(numbers.x))
            write_plain(numbers.x, field, writing);
        else if (numbers.w != 1)
            write_plain(numbers, field, writing);
        else
            write_plain(vec3(numbers), field, writing);
    }
    writing.out += '}';
}

bool read_graph(const Json& json, Material& value, Reading& reading) {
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

void write_graph(const Material& value, Writing& writing) {
    if (!value.graph_path.empty())
        return write_text(writing.out, writing.moved_path ? writing.moved_path(value.graph_path) : value.graph_path);
    Json graph;
    if (!parse_json(graph_text(value), graph)) graph = nullptr;
    if (writing.moved_path) move_paths(graph, writing);
    write_json(writing.out, graph);
}

bool read_value(const Json& json, void* value, const Field& field, Reading& reading);

/// The list is replaced whole. An item that will not do is left out.
bool read_list(const Json& json, void* list, const Field& field, Reading& reading) {
    // Lua, for one, cannot tell an empty list from an empty object.
    if (!json.is_array() && json != Json::object())
        return reading.refuse("wrong-type", json, "a list, in square brackets");
    field.resize(list, 0);
    std::size_t count = 0;
    for (std::size_t index = 0; index < json.size(); ++index) {
        const std::string place = std::to_string(index);
        reading.keys.emplace_back(place);
        field.resize(list, count + 1);
        if (read_value(json[index], item_of(field, list, count), field.record->fields.front(), reading)) ++count;
        field.resize(list, count);
        reading.keys.pop_back();
    }
    return true;
}

void write_list(const void* list, const Field& field, Writing& writing) {
    writing.out += '[';
    for (std::size_t index = 0; index < field.item_count(list); ++index) {
        if (index > 0) writing.out += ", ";
        writing.keys.push_back(std::to_string(index));
        write_member(field.item(list, index), field.record->fields.front(), writing);
        writing.keys.pop_back();
    }
    writing.out += ']';
}

/// Returns false, with the value unchanged, if the JSON will not do.
bool read_value(const Json& json, void* value, const Field& field, Reading& reading) {
    if (field.storage == Storage::list) return read_list(json, value, field, reading);
    if (field.storage == Storage::choice) return read_choice(json, value, field, reading);
    if (field.storage == Storage::group) return read_record(json, value, *field.record, reading);
    if (field.storage == Storage::graph) return read_graph(json, value_at<Material>(value), reading);
    bool taken = false;
    visit_plain_value(field, value, [&](auto& typed) { taken = read_plain(json, typed, field, reading); });
    return taken;
}

} // namespace

void read_member(const Json& json, void* owner, const Field& field, Reading& reading) {
    if (void* value = value_of(field, owner)) {
        read_value(json, value, field, reading);
        return;
    }
    void* member = member_at(owner, field.offset);
    if (!read_value(json, field.value_once_set(member), field, reading)) field.unset(member);
}

void write_member(const void* owner, const Field& field, Writing& writing) {
    const void* value = value_of(field, owner);
    if (value == nullptr)
        writing.out += "null";
    else if (field.storage == Storage::choice)
        write_text(writing.out, field.choices.at(field.chosen(value)));
    else if (field.storage == Storage::group)
        write_group(value, *field.record, writing);
    else if (field.storage == Storage::list)
        write_list(value, field, writing);
    else if (field.storage == Storage::graph)
        write_graph(value_at<Material>(value), writing);
    else
        visit_plain_value(field, value, [&](const auto& typed) { write_plain(typed, field, writing); });
}

} // namespace fold
