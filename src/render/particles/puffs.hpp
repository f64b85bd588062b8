#pragma once

#include <foldspace/assets/texture.hpp>

namespace fold::render {

inline constexpr std::uint32_t puffs_across = 2;

/// A square grid of ragged clouds.
std::shared_ptr<const Image> make_puffs();

} // namespace fold::render
