#include "navigation/islands.hpp"

#include "navigation/doorways.hpp"
#include "navigation/guide.hpp"

namespace fold::navigation {
namespace {

constexpr std::size_t most_scales = 16;

/// One-way openings and barriers are ignored, so that everything from which the cells can be reached is visited.
bool is_closed_to(Atlas& atlas, const Spot& start, std::vector<Cell*> island, std::size_t most_tiles) {
    std::unordered_set<const Cell*> known(island.begin(), island.end());
    TileCount tiles;
    for (std::size_t next = 0; next < island.size(); ++next) {
        Cell& cell = *island[next];
        tiles.add(cell);
        if (tiles.count() > most_tiles || std::count(start.cells.begin(), start.cells.end(), &cell) != 0) return false;
        const auto spread = [&](const std::vector<Gate>& gates) {
            for (const Gate& gate : gates)
                if (known.insert(gate.target).second) island.push_back(gate.target);
        };
        if (cell.kind != Cell::Kind::threshold_in) {
            cell.mesh->link(cell);
            spread(cell.gates);
            continue;
        }
        const Opening& entry = atlas.topology()[cell.doorway->opening];
        if (entry.scale != 1) return false;
        // The cell's own gates are the search's.
        Cell way_in = cell;
        way_in.gates.clear();
        for (WalkMesh* beyond : atlas.meshes(atlas.topology()[entry.partner].space, cell.mesh->scale()))
            join_exit(way_in, entry, *beyond);
        spread(way_in.gates);
    }
    return true;
}

} // namespace

std::vector<double> scales_within_reach(const Topology& topology, double own) {
    std::vector<double> scales{own};
    for (const Opening& entry : topology.openings()) {
        if (entry.scale == 1 || !entry.admits(Traveller::body)) continue;
        for (const double before : std::vector(scales)) {
            const double after = before * entry.scale;
            const auto same = [&](double known) { return std::abs(known / after - 1) < touching; };
            if (is_walkable_scale(after) && std::none_of(scales.begin(), scales.end(), same)) scales.push_back(after);
        }
        if (scales.size() > most_scales) return {};
    }
    return scales;
}

bool marooned(Atlas& atlas, const PathQuery& query, const Spot& start, std::size_t most_tiles) {
    const std::vector<double> scales = scales_within_reach(atlas.topology(), query.scale);
    return !scales.empty() && std::all_of(scales.begin(), scales.end(), [&](double scale) {
        return is_closed_to(atlas, start, locate(atlas, query.to, scale).cells, most_tiles);
    });
}

} // namespace fold::navigation
