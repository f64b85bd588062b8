#pragma once

#include <foldspace/core/ids.hpp>
#include <foldspace/render/settings.hpp>

#include <string>
#include <vector>

namespace fold {

struct PassTime {
    std::string name;
    double gpu_ms = 0;
};

/// What one view cost.
struct ViewStats {
    std::vector<ObjectId> portals; ///< The openings entered, in order.
    SpaceId space;
    std::uint64_t pixels = 0;     ///< Those whose route passes through it.
    std::uint64_t candidates = 0; ///< Instances tested.
    std::uint64_t occurrences = 0;
    std::uint64_t triangles = 0;
    std::uint64_t fragments_kept = 0;
    std::uint64_t fragments_rejected = 0;
};

/// What one frame cost. The GPU counts what it does itself. Viewports are added up, and listed in turn.
struct FrameStats {
    double gpu_ms = 0;
    double cpu_ms = 0; ///< Inside `Renderer::draw`, without waiting for earlier frames.
    std::vector<PassTime> passes;
    std::uint64_t views = 0;
    std::uint64_t occurrences = 0;
    std::uint64_t triangles = 0;            ///< In the clusters that survived culling and LOD.
    std::uint64_t triangles_rasterised = 0; ///< Of those, the ones that face the eye and may cover a pixel's centre.
    std::uint64_t rows_resolved = 0;
    std::uint64_t rows_uploaded = 0;
    std::uint64_t scene_upload_bytes = 0; ///< Objects, frames and materials.
    std::uint64_t lights = 0;             ///< Each counted once for every route that it shines along.
    std::uint64_t shadow_pages = 0;
    std::uint64_t shadow_pages_drawn = 0;
    std::uint64_t probe_faces_drawn = 0; ///< Small pictures of their own, which the other figures leave out.
    std::uint64_t pipelines_compiled = 0;
    std::uint64_t video_memory_bytes = 0; ///< In use. Small things share blocks of 8 MiB, whose spare room is left out.
    std::vector<std::string> warnings;    ///< Each names a limit that the frame met, or a GPU that was refused.
    std::vector<ViewStats> view_table;
    std::uint64_t lights_updated = 0;          ///< Those whose beams were worked out again.
    double resolution = 1;                     ///< The share of the picture's width and height at which it was drawn.
    bool overloaded = false;                   ///< Even at the least resolution, frames take three times their target.
    std::uint64_t assets_pending = 0;          ///< The materials and objects that a live frame did not wait for.
    std::uint64_t still_pages_drawn = 0;       ///< Of the shadow pages drawn, those with casters that have never moved.
    std::uint64_t image_upload_bytes = 0;      ///< Of textures and skies.
    BounceQuality bounce = BounceQuality::off; ///< What the frame had. It is never automatic.
    std::uint64_t ray_upload_bytes = 0;        ///< What was sent to keep the ray structure up to date.
};

} // namespace fold
