#include "view_table.hpp"

#include <fmt/core.h>

namespace fold::cli {

void print_view_table(const Scene& scene, const std::vector<ViewStats>& table, double pixels) {
    constexpr auto row = "{:>9} {:>11} {:>12} {:>10} {:>10} {:>10}  {}\n";
    fmt::print(row, "coverage", "candidates", "occurrences", "triangles", "kept", "rejected", "openings -> space");
    for (const ViewStats& view : table) {
        std::string route;
        for (const ObjectId portal : view.portals) route += printable(scene.id(portal)) + " ";
        fmt::print(row, fmt::format("{:.2f}%", 100 * static_cast<double>(view.pixels) / pixels), view.candidates,
                   view.occurrences, view.triangles, view.fragments_kept, view.fragments_rejected,
                   fmt::format("{}-> \"{}\"", route, printable(scene.space_name(view.space))));
    }
}

JsonValue view_table_as_json(const Scene& scene, const std::vector<ViewStats>& table, double pixels) {
    std::vector<JsonValue> rows;
    for (const ViewStats& view : table) {
        rows.push_back(json_object({{"portals", json_ids(scene, view.portals)},
                                    {"space", json(scene.space_name(view.space))},
                                    {"coverage", json(static_cast<double>(view.pixels) / pixels)},
                                    {"candidates", json(view.candidates)},
                                    {"occurrences", json(view.occurrences)},
                                    {"triangles", json(view.triangles)},
                                    {"fragments_kept", json(view.fragments_kept)},
                                    {"fragments_rejected", json(view.fragments_rejected)}}));
    }
    return json_list(rows);
}

} // namespace fold::cli
