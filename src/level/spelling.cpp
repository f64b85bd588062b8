#include "level/spelling.hpp"

#include "core/json.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

namespace fold {
namespace {

constexpr std::size_t longest_word_compared = 64;
/// The share of its letters in which a word may differ from the one that is suggested for it.
constexpr double most_unlike = 0.7;

/// Letters inserted, removed or changed, with case ignored.
std::size_t edit_distance(std::string_view a, std::string_view b) {
    std::vector<std::size_t> row(b.size() + 1);
    std::iota(row.begin(), row.end(), 0);
    for (const unsigned char from : a) {
        std::size_t diagonal = row[0]++;
        for (std::size_t at = 0; at < b.size(); ++at) {
            const std::size_t changed = diagonal + (std::tolower(from) != std::tolower(b[at] & 0xFF) ? 1 : 0);
            diagonal = row[at + 1];
            row[at + 1] = std::min({changed, row[at] + 1, diagonal + 1});
        }
    }
    return row.back();
}

} // namespace

std::string_view nearest_word(std::string_view word, const std::vector<std::string_view>& known) {
    std::string_view nearest;
    if (word.size() > longest_word_compared) return nearest;
    double least = most_unlike;
    for (const std::string_view each : known) {
        if (each.size() > longest_word_compared) continue;
        double unlike = static_cast<double>(edit_distance(word, each)) /
                        static_cast<double>(std::max({word.size(), each.size(), std::size_t{1}}));
        if (word.size() >= 3 && each.find(word) != std::string_view::npos) unlike /= 2;
        if (unlike >= least) continue;
        least = unlike;
        nearest = each;
    }
    return nearest;
}

std::string likely_meant(std::string_view word, const std::vector<std::string_view>& known) {
    const std::string_view nearest = nearest_word(word, known);
    return nearest.empty() ? "" : fmt::format(" Did you mean {}?", in_quotes(nearest));
}

} // namespace fold
