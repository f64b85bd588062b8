#include "core/files.hpp"
#include "core/json.hpp"
#include "core/json_field.hpp"
#include "level/spelling.hpp"

#include <fmt/core.h>
#include <foldspace/script/input.hpp>
#include <nlohmann/json.hpp>

#include <algorithm>

// Error "bad-input": An input file is not a list of entries, or an entry has a wrong key or value.

namespace fold {
namespace {

constexpr std::uintmax_t max_input_bytes = std::uintmax_t{1} << 30;
constexpr double largest_input_number = 1e9;
constexpr double widest_aspect = 100;
constexpr double widest_view_degrees = 179;

std::vector<std::string> action_names(const JsonField& field) {
    if (field.is_text()) return {field.text()};
    std::vector<std::string> names;
    for (const JsonField& name : field.items()) names.push_back(name.text());
    return names;
}

void refuse_unknown_keys(const JsonField& entry) {
    const std::vector<std::string_view> known{"at",      "move",   "turn",  "press", "hold",
                                              "release", "widget", "value", "view"};
    for (const auto& [key, value] : entry.members())
        if (std::ranges::find(known, key) == known.end())
            throw Failure("bad-input",
                          fmt::format("{} is not a key of an entry.{}", value.path(), likely_meant(key, known)));
}

InputEntry read_entry(const JsonField& from) {
    refuse_unknown_keys(from);
    InputEntry entry{.at = from["at"].number(),
                     .turn = from["turn"].vector(dvec2(0)),
                     .press = action_names(from["press"]),
                     .hold = action_names(from["hold"]),
                     .release = action_names(from["release"]),
                     .widget = from["widget"].text("")};
    if (entry.at < 0) from["at"].refuse("is before the start");
    if (from["value"]) entry.value = from["value"].number();
    if (from["move"]) {
        const dvec2 move = from["move"].vector(dvec2(0));
        if (std::max(std::abs(move.x), std::abs(move.y)) > 1) from["move"].refuse("is not from -1 to 1");
        entry.move = move;
    }
    if (from["view"]) {
        const dvec2 view = from["view"].vector(dvec2(0));
        const bool is_a_shape = view.x >= 1 / widest_aspect && view.x <= widest_aspect;
        if (!is_a_shape || view.y < 0 || view.y > widest_view_degrees)
            from["view"].refuse("is not an aspect and a field of view");
        entry.view = view;
    }
    return entry;
}

void write_entry(std::string& out, const InputEntry& entry) {
    const auto add = [&](const char* key, const Json& value) {
        write_key(out, key);
        write_json(out, value);
    };
    const auto add_actions = [&](const char* key, const std::vector<std::string>& names) {
        if (!names.empty()) add(key, names.size() == 1 ? Json(names.front()) : Json(names));
    };
    out += '{';
    add("at", entry.at);
    if (entry.move) add("move", {entry.move->x, entry.move->y});
    if (entry.turn != dvec2(0)) add("turn", {entry.turn.x, entry.turn.y});
    add_actions("press", entry.press);
    add_actions("hold", entry.hold);
    add_actions("release", entry.release);
    if (!entry.widget.empty()) add("widget", entry.widget);
    if (entry.value) add("value", *entry.value);
    if (entry.view) add("view", {entry.view->x, entry.view->y});
    out += '}';
}

} // namespace

Result<std::vector<InputEntry>> parse_input(std::string_view text) {
    try {
        const JsonField list = JsonField::parse(text, "bad-input", largest_input_number);
        if (!list.is_list()) throw Failure("bad-input", "it is not a list in square brackets");
        std::vector<InputEntry> entries;
        for (const JsonField& entry : list.items()) entries.push_back(read_entry(entry));
        std::ranges::stable_sort(entries, {}, &InputEntry::at);
        return entries;
    } catch (const Failure& failure) {
        const std::string cause = failure.what();
        const bool is_ended = cause.ends_with('.') || cause.ends_with('?');
        return fail("bad-input", fmt::format("The input cannot be read: {}{}", cause, is_ended ? "" : "."));
    }
}

Result<std::vector<InputEntry>> load_input(const std::filesystem::path& path) {
    const Result<std::string> text = read_file(path, max_input_bytes);
    if (!text) return fail(text.error());
    return parse_input(*text).map_error([&](const Error& error) {
        return Error{error.code, path.string() + ": " + error.message};
    });
}

std::string input_text(std::span<const InputEntry> entries) {
    std::string text = "[";
    for (const InputEntry& entry : entries) {
        text += text.size() > 1 ? ",\n  " : "\n  ";
        write_entry(text, entry);
    }
    return text + "\n]\n";
}

} // namespace fold
