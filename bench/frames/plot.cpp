#include "plot.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

namespace fold::bench {
namespace {

std::string escaped(const std::string& text) {
    std::string out;
    for (const char letter : text)
        out += letter == '<' || letter == '&' ? fmt::format("&#{};", int{letter}) : std::string(1, letter);
    return out;
}

} // namespace

std::string plot(const std::string& title, const std::vector<Series>& series) {
    constexpr std::array colours{"#1565c0", "#2e7d32", "#c62828"};
    double least = 1e9;
    double most = 0;
    std::size_t columns = 2;
    for (const Series& line : series) {
        columns = std::max(columns, line.milliseconds.size());
        for (const double time : line.milliseconds) {
            least = std::min(least, time);
            most = std::max(most, time);
        }
    }
    const int bottom = static_cast<int>(std::floor(std::log2(least)));
    const int top = static_cast<int>(std::floor(std::log2(most))) + 1;
    const auto x = [&](std::size_t column) {
        return 80 + 520.0 * static_cast<double>(column) / static_cast<double>(columns - 1);
    };
    const auto y = [&](double time) { return 310 - 260 * (std::log2(time) - bottom) / (top - bottom); };

    std::string svg = fmt::format(
        R"(<svg xmlns="http://www.w3.org/2000/svg" width="640" height="360" font-family="sans-serif" font-size="13">)"
        R"(<rect width="640" height="360" fill="white"/><text x="20" y="26">{}</text>)"
        R"(<text x="340" y="350" text-anchor="middle">openings in view</text>)",
        escaped(title));
    for (int power = bottom; power <= top; ++power)
        svg += fmt::format(
            R"(<path d="M80 {0:.1f}H600" stroke="#ddd"/><text x="72" y="{0:.1f}" dy="4" text-anchor="end">{1:g} ms</text>)",
            y(std::exp2(power)), std::exp2(power));
    for (std::size_t column = 0; column < columns; ++column)
        svg += fmt::format(R"(<text x="{:.1f}" y="330" text-anchor="middle">{}</text>)", x(column), 1 << 2 * column);
    for (std::size_t index = 0; index < series.size(); ++index) {
        std::string points;
        for (std::size_t column = 0; column < series[index].milliseconds.size(); ++column)
            points += fmt::format("{:.1f},{:.1f} ", x(column), y(series[index].milliseconds[column]));
        svg += fmt::format(
            R"(<polyline points="{0}" fill="none" stroke="{1}" stroke-width="2"/><text x="95" y="{2}" fill="{1}">{3}</text>)",
            points, colours[index % colours.size()], 70 + 18 * index, escaped(series[index].name));
    }
    return svg + "</svg>\n";
}

} // namespace fold::bench
