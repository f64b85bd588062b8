#pragma once

#include <string>

namespace fold {

/// Only ASCII's letters change, whatever the locale.
inline std::string in_lower_case(std::string text) {
    for (char& letter : text)
        if (letter >= 'A' && letter <= 'Z') letter = static_cast<char>(letter - 'A' + 'a');
    return text;
}

} // namespace fold
