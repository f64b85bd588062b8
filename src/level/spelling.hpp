#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace fold {

/// The known word that a wrong one was most likely meant to be, or nothing if none is like it.
std::string_view nearest_word(std::string_view word, const std::vector<std::string_view>& known);

/// " Did you mean …?", to follow a sentence, or nothing if no known word is like it.
std::string likely_meant(std::string_view word, const std::vector<std::string_view>& known);

} // namespace fold
