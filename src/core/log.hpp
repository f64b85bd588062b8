#pragma once

#include <string_view>

/// Messages for whoever runs the program. They go to stderr.
namespace fold {

void log_warning(std::string_view message);

} // namespace fold
