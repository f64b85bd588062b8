#pragma once

#include "level/document.hpp"

namespace fold {

inline Problem warning(const char* code, std::string message, std::string cure) {
    return {code, Severity::warning, std::move(message), std::move(cure)};
}

/// Checks what the objects of one file name, and these of its materials. Its instances are files of their own.
void check_document(const Document& document, std::vector<std::string> materials, ProblemList& found);

} // namespace fold
