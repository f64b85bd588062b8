#pragma once

#include <algorithm>
#include <chrono>
#include <cmath>
#include <vector>

/// What `foldspace bench` and the benchmarks in bench/frames share, so that their figures mean the same.
namespace fold::timing {

using Clock = std::chrono::steady_clock;

inline double milliseconds_since(Clock::time_point start) {
    return std::chrono::duration<double, std::milli>(Clock::now() - start).count();
}

/// The least of the values that a share of them do not exceed, or 0 if there are none. The share is above 0.
inline double percentile(std::vector<double> values, double share) {
    if (values.empty()) return 0;
    std::sort(values.begin(), values.end());
    return values[static_cast<std::size_t>(std::ceil(share * static_cast<double>(values.size()))) - 1];
}

} // namespace fold::timing
