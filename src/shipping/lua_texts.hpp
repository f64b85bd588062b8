#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace fold::shipping {

struct LuaTexts {
    std::vector<std::string> literals;
    /// What a line puts together, for `glob`: "room*.ogg" for `"room" .. n .. ".ogg"` or for `"room%d.ogg"`.
    std::vector<std::string> patterns;
};

/// The strings in a script, without those in its comments. Any bytes will do.
LuaTexts texts_in_lua(std::string_view code);

/// Text that `glob` takes as it is.
std::string escaped_for_glob(std::string_view text);

} // namespace fold::shipping
