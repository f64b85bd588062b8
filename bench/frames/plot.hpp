#pragma once

#include <string>
#include <vector>

namespace fold::bench {

struct Series {
    std::string name;
    std::vector<double> milliseconds; ///< At 1, 4, 16… openings.
};

/// Frame time against openings as an SVG, with both axes logarithmic.
std::string plot(const std::string& title, const std::vector<Series>& series);

} // namespace fold::bench
