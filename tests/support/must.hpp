#pragma once

#include <foldspace/core/result.hpp>

#include <stdexcept>

namespace fold::test {

inline void must(const Result<>& result) {
    if (!result) throw std::runtime_error(result.error().message);
}

} // namespace fold::test
