#pragma once

#include "level/document.hpp"

namespace fold {

/// Reads the document's file, a Pulsar level of version 1 to 2.x, into the document, which must be empty.
Result<> read_pulsar(Document& document, const LevelOptions& options);

} // namespace fold
