#include "shipping/lua_texts.hpp"

#include <algorithm>
#include <optional>

namespace fold::shipping {
namespace {

/// Each reader takes what it reads off the front of the code.
std::string_view take_until(std::string_view& code, std::string_view end) {
    const std::string_view taken = code.substr(0, code.find(end));
    code.remove_prefix(std::min(taken.size() + end.size(), code.size()));
    return taken;
}

/// What is between [[ and ]], with any number of equals signs in each.
std::optional<std::string> take_long_string(std::string_view& code) {
    const std::size_t bracket = code.find_first_not_of('=', 1);
    if (!code.starts_with('[') || bracket == std::string_view::npos || code[bracket] != '[') return std::nullopt;
    code.remove_prefix(bracket + 1);
    return std::string(take_until(code, "]" + std::string(bracket - 1, '=') + "]"));
}

/// Of the escapes, only those of a quote or a backslash can be part of a likely path.
std::optional<std::string> take_quoted_string(std::string_view& code) {
    const char quote = code.front();
    if (quote != '"' && quote != '\'') return std::nullopt;
    std::string text;
    std::size_t at = 1;
    for (; at < code.size() && code[at] != quote; ++at) {
        if (code[at] == '\\' && at + 1 < code.size()) ++at;
        text += code[at];
    }
    code.remove_prefix(std::min(at + 1, code.size()));
    return text;
}

/// Puts a star for each of `string.format`'s slots.
std::string pattern_of(std::string_view literal) {
    std::string pattern = escaped_for_glob(literal);
    for (std::size_t slot = 0; (slot = pattern.find('%', slot)) != std::string::npos; ++slot) {
        const std::size_t letter = pattern.find_first_not_of("0123456789", slot + 1);
        if (letter != std::string::npos && std::string_view("dis").find(pattern[letter]) != std::string_view::npos)
            pattern.replace(slot, letter - slot + 1, "*");
    }
    return pattern;
}

} // namespace

std::string escaped_for_glob(std::string_view text) {
    std::string escaped;
    for (const char letter : text) {
        if (std::string_view("\\*?[").find(letter) != std::string_view::npos) escaped += '\\';
        escaped += letter;
    }
    return escaped;
}

LuaTexts texts_in_lua(std::string_view code) {
    LuaTexts texts;
    std::string between; // The code since the last string, without its spaces.
    std::string joined;  // The pattern of the chain of `..` that the last string ended.
    while (!code.empty()) {
        if (code.starts_with("--")) {
            code.remove_prefix(2);
            if (!take_long_string(code)) take_until(code, "\n");
            continue;
        }
        std::optional<std::string> literal = take_long_string(code);
        if (!literal) literal = take_quoted_string(code);
        if (!literal) {
            if (code.front() != ' ') between += code.front();
            code.remove_prefix(1);
            continue;
        }
        const bool is_appended = between.ends_with("..");
        const bool goes_on = is_appended && between.starts_with("..") && between.find('\n') == std::string::npos;
        if (!goes_on) joined.clear();
        joined += (is_appended ? "*" : "") + pattern_of(*literal);
        if (joined != escaped_for_glob(*literal)) texts.patterns.push_back(joined);
        texts.literals.push_back(std::move(*literal));
        between.clear();
    }
    return texts;
}

} // namespace fold::shipping
