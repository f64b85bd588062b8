#pragma once

#include "output.hpp"

#include <foldspace/render/renderer.hpp>

namespace fold::cli {

/// What each view covers and costs, in a picture of that many pixels.
void print_view_table(const Scene& scene, const std::vector<ViewStats>& table, double pixels);
JsonValue view_table_as_json(const Scene& scene, const std::vector<ViewStats>& table, double pixels);

} // namespace fold::cli
