#pragma once

#include <ctime>
#include <functional>

namespace fold::test {

/// The milliseconds that this thread spends on some work, so that other work on the machine does not count.
inline double cpu_ms(const std::function<void()>& work) {
    const auto now = [] {
        timespec time{};
        clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
        return 1e3 * static_cast<double>(time.tv_sec) + 1e-6 * static_cast<double>(time.tv_nsec);
    };
    const double start = now();
    work();
    return now() - start;
}

} // namespace fold::test
