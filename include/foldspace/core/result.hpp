#pragma once

#include <tl/expected.hpp>

#include <string>

namespace fold {

/// Why a call failed.
struct Error {
    std::string code;    ///< Stable and hyphenated, such as "missing-file".
    std::string message; ///< Names the file, the object or line, the cause and the cure.
};

template <class T = void>
using Result = tl::expected<T, Error>;

inline tl::unexpected<Error> fail(std::string code, std::string message) {
    return tl::unexpected(Error{std::move(code), std::move(message)});
}

inline tl::unexpected<Error> fail(Error error) {
    return tl::unexpected(std::move(error));
}

} // namespace fold
