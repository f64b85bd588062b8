#pragma once

#include <functional>

namespace fold::bench {

double processor_milliseconds(const std::function<void()>& work);
double clock_milliseconds(const std::function<void()>& work);

/// Prints the time for a second of several worlds, each at one size and at ten times that, on one thread.
void show_growth();

} // namespace fold::bench
