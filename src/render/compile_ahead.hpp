#pragma once

#include <filesystem>
#include <set>

namespace fold::render {

/// Writes every shader that a frame can ask for into a folder, for GPUs and for software drivers, and with each of the
/// material graphs spliced in. It needs no device. Throws `Failure`.
void compile_ahead(const std::set<std::string>& graph_code, const std::filesystem::path& folder);

} // namespace fold::render
