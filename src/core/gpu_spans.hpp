#pragma once

#include <cstdint>
#include <span>

/// How a GPU's work gets into a profile.
namespace fold {

bool is_profiling();
/// Nanoseconds on the clock of the CPU's spans.
std::int64_t profile_time();

/// In nanoseconds on the device's own clock.
struct GpuSpan {
    const char* name = nullptr;
    std::int64_t start = 0;
    std::int64_t end = 0;
};

/// Adds the spans of one submission, in order. `submitted` is the `profile_time` just before it was made.
void add_gpu_spans(const void* device, std::int64_t submitted, std::span<const GpuSpan> spans);

} // namespace fold
