#pragma once

#include <foldspace/core/result.hpp>
#include <nlohmann/json_fwd.hpp>

#include <functional>
#include <map>
#include <string_view>
#include <vector>

/// The one parser of JSON, for levels, models, graphs and saves, and how all of them are written.
namespace fold {

using Json = nlohmann::json;

inline constexpr std::size_t max_json_depth = 200;

/// What parsing learns about a text besides its value.
struct JsonNotes {
    bool has_comments = false;
    /// The lines of the top-level keys, and as "KEY/NAME" those of the keys inside them.
    std::map<std::string, int> lines;
    std::vector<std::pair<std::string, int>> repeated_keys;
    /// Where parsing failed, and why, as a phrase.
    int failed_line = 0;
    std::string failed_because;
};

/// A top-level list whose items are passed on one by one and left out of the result, so that a large level is never in
/// memory as JSON.
struct JsonStream {
    std::string_view key;
    std::function<void(const Json& item, int line)> take;
};

/// Parses JSON as people write it: with a byte-order mark, comments or trailing commas. Fails with "bad-json" or
/// "too-deep".
Result<> parse_json(std::string text, Json& value, JsonNotes& notes, const JsonStream& stream = {});
Result<> parse_json(std::string text, Json& value);

/// A member of an object, or null if there is none or the value is no object.
const Json* member(const Json& object, std::string_view key);

/// These append JSON, spaced as a level is. A number is the shortest text that reads back the same.
void write_json(std::string& out, const Json& value);
void write_text(std::string& out, std::string_view text);
void write_number(std::string& out, double number);
void write_number(std::string& out, float number);
/// Begins a member of the object that `out` ends in.
void write_key(std::string& out, std::string_view key);

/// A value or a name as a message shows it: quoted, and cut short if it is long.
std::string shown(const Json& value);
std::string in_quotes(std::string_view text);
/// In quotes and in ASCII, so that names which look alike can be told apart.
std::string spelt_out(std::string_view text);

} // namespace fold
