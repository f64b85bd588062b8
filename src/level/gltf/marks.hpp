#pragma once

#include "level/document.hpp"

namespace fold {

/// Whether any node's `extras` mark it as a portal or a space.
bool has_marks(const Model& model);

/// Reads a glTF file into an empty document: an object for each marked node, and a model for each space's content.
/// A file that is `opened` itself becomes one object that names it.
Result<> read_gltf(Document& document, const LevelOptions& options, bool opened);

} // namespace fold
