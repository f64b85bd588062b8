#include "level/brushes/box_grid.hpp"

#include "core/geometry.hpp"

#include <algorithm>

namespace fold {
namespace {

double cell_side_for(const Bounds& bounds) {
    constexpr double smallest_side = 0.25;
    const dvec3 size = bounds.size();
    return std::exp2(std::ceil(std::log2(std::max({size.x, size.y, size.z, smallest_side}))));
}

dvec3 cell_holding(const dvec3& point, double side) {
    return glm::floor(point / side);
}

} // namespace

std::size_t BoxGrid::CellHash::operator()(const dvec3& cell) const {
    const std::hash<double> hash;
    return (hash(cell.x) * 31 + hash(cell.y)) * 31 + hash(cell.z);
}

void BoxGrid::add(std::uint32_t item, const Bounds& bounds) {
    const double side = cell_side_for(bounds);
    grids_[side][cell_holding(bounds.low, side)].push_back({item, bounds});
}

void BoxGrid::remove(std::uint32_t item, const Bounds& bounds) {
    const auto grid = grids_.find(cell_side_for(bounds));
    const auto cell = grid->second.find(cell_holding(bounds.low, grid->first));
    std::erase_if(cell->second, [&](const Filed& filed) { return filed.item == item; });
    if (cell->second.empty()) grid->second.erase(cell);
    if (grid->second.empty()) grids_.erase(grid);
}

std::vector<std::uint32_t> BoxGrid::touching(const Bounds& bounds) const {
    std::vector<std::uint32_t> found;
    const auto search = [&](const std::vector<Filed>& cell) {
        for (const Filed& filed : cell)
            if (overlaps(filed.bounds, bounds)) found.push_back(filed.item);
    };
    for (const auto& [side, cells] : grids_) {
        const dvec3 first = cell_holding(bounds.low - side, side);
        const dvec3 counts = cell_holding(bounds.high, side) - first + 1.0;
        if (!(counts.x * counts.y * counts.z < static_cast<double>(cells.size()))) {
            for (const auto& cell : cells) search(cell.second);
            continue;
        }
        const glm::ivec3 steps(counts);
        for (int at = 0; at < steps.x * steps.y * steps.z; ++at) {
            const glm::ivec3 step(at % steps.x, at / steps.x % steps.y, at / steps.x / steps.y);
            if (const auto cell = cells.find(first + dvec3(step)); cell != cells.end()) search(cell->second);
        }
    }
    return found;
}

} // namespace fold
