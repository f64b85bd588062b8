#include "level/format/record.hpp"

#include "level/spelling.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

#include <algorithm>

// Error "unknown-key": A key, or a component, is not known. In a level it has no effect, and survives a save.
// Error "wrong-type": A value in a level has the wrong form, such as text for a number.

namespace fold {
namespace {

void read_field(const Json& json, void* owner, const Field& field, const Record& record, Reading& reading) {
    const bool was_loaded = is_loaded(field, owner);
    const std::string old_path = was_loaded ? value_at<std::string>(value_of(field, owner)) : "";
    reading.keys.emplace_back(field.key);
    if (json.is_null())
        field.assign(member_at(owner, field.offset), member_at(record.defaults.get(), field.offset));
    else
        read_member(json, owner, field, reading);
    reading.keys.pop_back();
    if (was_loaded && value_at<std::string>(value_of(field, owner)) != old_path) unload(field, owner);
}

/// Whether a level spells the record as the list that is its one field.
bool is_bare_list(const Record& record) {
    return record.has_shorthand && record.fields.size() == 1 && record.fields.front().storage == Storage::list;
}

std::string range_of(const Field& field) {
    // The least positive number that a field takes is not worth spelling out.
    const bool positive = field.minimum == smallest_size;
    const std::string range = positive ? fmt::format("above 0 and at most {:g}", field.maximum)
                                       : fmt::format("from {:g} to {:g}", field.minimum, field.maximum);
    return field.never_zero && !positive ? range + ", and not zero" : range;
}

} // namespace

std::string Reading::where() const {
    return keys.empty() ? "It" : in_quotes(fmt::format("{}", fmt::join(keys, ".")));
}

bool Reading::refuse(const char* code, const Json& value, const std::string& wanted) {
    problems.push_back({.code = code,
                        .message = fmt::format("{} cannot be {}.", where(), shown(value)),
                        .cure = fmt::format("Write {}.", wanted)});
    return false;
}

void Reading::keep_unknown(const std::string& key, const Json& value, const std::vector<std::string_view>& known) {
    std::vector<std::string> path(keys.begin(), keys.end());
    path.push_back(key);
    write_json(unknown[std::move(path)], value);

    const std::string hint = likely_meant(key, known);
    std::string cure = known.empty() ? "Remove it." : fmt::format("The keys here are {}.", fmt::join(known, ", "));
    if (!hint.empty()) cure = "Correct or remove it.";
    keys.emplace_back(key);
    problems.push_back({.code = "unknown-key",
                        .severity = Severity::warning,
                        .message = fmt::format("The key {} is not known, and has no effect.{}", where(), hint),
                        .cure = std::move(cure)});
    keys.pop_back();
}

void Writing::write_unknown() {
    if (unknown == nullptr) return;
    for (const auto& [path, json] : *unknown) {
        if (!std::equal(keys.begin(), keys.end(), path.begin(), path.end() - 1)) continue;
        write_key(out, path.back());
        out += json;
    }
}

std::size_t read_numbers(const Json& json, std::span<double> numbers, std::size_t fewest, const Field& field,
                         Reading& reading) {
    const auto wanted = [&](const std::string& range) {
        if (numbers.size() == 1) return "a number" + range;
        const std::string count =
            fewest == numbers.size() ? fmt::format("{}", fewest) : fmt::format("{} to {}", fewest, numbers.size());
        return fmt::format("a list of {} numbers{}", count, range);
    };
    const bool listed = json.is_array() && numbers.size() > 1 && json.size() >= fewest && json.size() <= numbers.size();
    if (!listed && !(json.is_number() && fewest == 1)) return reading.refuse("wrong-type", json, wanted(""));
    std::size_t count = 0;
    for (const Json& each : json) {
        if (!each.is_number()) return reading.refuse("wrong-type", json, wanted(", without quotes"));
        const auto number = each.get<double>();
        if (!(number >= field.minimum && number <= field.maximum) ||
            (field.never_zero && std::abs(number) < smallest_size))
            return reading.refuse("bad-value", json, wanted(" " + range_of(field)));
        numbers[count++] = number;
    }
    return count;
}

bool read_record(const Json& json, void* value, const Record& record, Reading& reading) {
    if (is_bare_list(record) && !(json.is_object() && (json.empty() || json.contains(record.fields.front().key)))) {
        // One item may stand without its brackets.
        read_member(json.is_object() ? Json::array({json}) : json, value, record.fields.front(), reading);
        return true;
    }
    if (json.is_string() && record.has_shorthand) {
        read_field(json, value, record.fields.front(), record, reading);
        return true;
    }
    if (!json.is_object()) return reading.refuse("wrong-type", json, "an object, in braces");
    for (const auto& entry : json.get_ref<const Json::object_t&>()) {
        const auto field = std::find_if(record.fields.begin(), record.fields.end(),
                                        [&](const Field& each) { return each.key == entry.first; });
        if (field != record.fields.end()) {
            read_field(entry.second, value, *field, record, reading);
            continue;
        }
        std::vector<std::string_view> known;
        for (const Field& each : record.fields) known.emplace_back(each.key);
        reading.keep_unknown(entry.first, entry.second, known);
    }
    return true;
}

void write_record(const void* value, const Record& record, Writing& writing) {
    if (is_bare_list(record) && !writing.defaults) return write_member(value, record.fields.front(), writing);
    writing.out += '{';
    for (const Field& field : record.fields) {
        if (!writing.defaults && !field.always_written && equal_fields(field, value, record.defaults.get())) continue;
        write_key(writing.out, field.key);
        writing.keys.push_back(field.key);
        write_member(value, field, writing);
        writing.keys.pop_back();
    }
    writing.write_unknown();
    writing.out += '}';
}

std::string default_json(const Field& field, const Record& record) {
    std::string json;
    Writing writing{.out = json, .defaults = true};
    write_member(record.defaults.get(), field, writing);
    return json;
}

} // namespace fold
