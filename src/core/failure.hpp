#pragma once

#include <foldspace/core/result.hpp>

#include <stdexcept>

namespace fold {

/// An `Error` on its way out of code where nearly every step can fail and none can go on after it: a reader of a file,
/// or a frame on the GPU. The public call that began the work catches it, and returns the error.
class Failure : public std::runtime_error {
public:
    Failure(std::string code, const std::string& message) : std::runtime_error(message), code_(std::move(code)) {}
    explicit Failure(const Error& error) : Failure(error.code, error.message) {}

    Error error() const { return {code_, what()}; }

private:
    std::string code_;
};

template <class T>
T value_or_throw(Result<T> result) {
    if (!result) throw Failure(result.error());
    if constexpr (!std::is_void_v<T>) return std::move(*result);
}

} // namespace fold
