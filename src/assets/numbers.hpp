#pragma once

namespace fold {

/// The limit on any number in a model or a graph. The square of a much larger one overflows single precision.
inline constexpr double largest_asset_number = 1e18;

} // namespace fold
