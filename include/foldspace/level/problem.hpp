#pragma once

#include <string>

namespace fold {

enum class Severity { warning, error };

/// Something wrong with a level.
struct Problem {
    std::string code; ///< Stable and hyphenated, such as "portal-alone".
    Severity severity = Severity::error;
    std::string message; ///< The cause.
    std::string cure;
    std::string file;
    std::string object; ///< Its id, or empty.
    int line = 0;       ///< From 1, or 0 where none is known.
};

} // namespace fold
