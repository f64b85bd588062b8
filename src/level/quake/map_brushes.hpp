#pragma once

#include "level/quake/map_textures.hpp"

namespace fold::quake {

/// What a whole brush is for, by its textures.
enum class Purpose { solid, liquid, trigger, pivot, hint };

struct ConvertedBrush {
    int line = 0;
    Purpose purpose = Purpose::solid;
    Bounds bounds; ///< In the map, in our units. The brush is centred in it.
    Brush brush;
};

/// Nothing if its planes enclose no solid. A brush that is not `shown` takes no textures.
std::optional<ConvertedBrush> convert_brush(const MapBrush& source, MapTextures& textures, bool shown);

} // namespace fold::quake
