#pragma once

namespace fold {

/// Enough for a bullet between two openings that face each other, and an end to a step that never leaves them.
inline constexpr int max_crossings_in_a_step = 256;

} // namespace fold
