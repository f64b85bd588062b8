#pragma once

#include "script/lua/sandbox.hpp"

#include <optional>
#include <string>
#include <vector>

namespace fold::script {

/// A call's table of options, which may be left out. A key that is not known, or a value of the wrong type, is an
/// error.
class CallOptions {
public:
    CallOptions(lua_State* lua, int index, const std::vector<std::string_view>& known);

    double number(const char* key, double otherwise) const;
    bool flag(const char* key, bool otherwise) const;
    std::string text(const char* key, std::string_view otherwise = {}) const;
    /// The position of its text among `words`.
    std::size_t choice(const char* key, const std::vector<std::string_view>& words, std::size_t otherwise) const;
    /// Pushes its value, if it has one.
    bool push(const char* key) const;

private:
    bool push(const char* key, int type) const;

    lua_State* lua_;
    int index_;
    bool is_given_;
};

} // namespace fold::script
