#pragma once

#include "suite.hpp"

namespace fold::bench {

/// Draws stills of the showcase twice, from new renderers, and prints how many pixels differ at all.
void print_repeats(const Options& options);

} // namespace fold::bench
