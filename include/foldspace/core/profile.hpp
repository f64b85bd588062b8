#pragma once

#include <foldspace/core/result.hpp>

#include <cstdint>
#include <filesystem>
#include <functional>

namespace fold {

/// Does the work, and writes the spans of every thread and GPU meanwhile as a JSON trace that Perfetto opens. It writes
/// them even if the work fails. With an empty path it only does the work. It keeps the first 2,000,000 spans, replaces
/// no file but an earlier trace, and refuses to run inside another call.
Result<> profiled(const std::filesystem::path& trace, const std::function<Result<>()>& work);

/// Times its own life, on any thread. Outside `profiled` it costs one test of a flag.
class ProfileSpan {
public:
    /// The name must outlive the call of `profiled`, as a literal does.
    explicit ProfileSpan(const char* name);
    ProfileSpan(const ProfileSpan&) = delete;
    ProfileSpan& operator=(const ProfileSpan&) = delete;
    ~ProfileSpan();

private:
    const char* name_; ///< Null if nothing was recording when it began.
    std::int64_t start_;
};

} // namespace fold
