#include "render/common/recipes.hpp"

namespace fold::render {

Recipe raster_recipe(bool shadow, const std::string& defines) {
    return {.shader = "geometry/draw.vert",
            .defines = shadow ? "SHADOW " + defines : defines,
            .fragment = "geometry/draw.frag",
            .depth_clamp = shadow};
}

std::span<const Recipe> scene_recipes() {
    static const std::vector<Recipe> recipes{
        {"common/scatter.comp"},      {"world/resolve.comp"},        {"world/survey.comp"},
        {"world/refit.comp"},         {"world/vacate.comp"},         {"world/deform.comp"},
        {"surroundings/unwrap.comp"}, {"surroundings/patches.comp"}, {"surroundings/blur.comp"},
        {"particles/birth.comp"},     {"particles/advance.comp"}};
    return recipes;
}

std::span<const Recipe> picture_recipes() {
    static const std::vector<Recipe> recipes{
        {"lighting/light.comp", "SHADOWS DOMES"},
        {"lighting/light.comp", "SHADOWS"},
        {"shading/surfaces.comp"},
        {"geometry/cull_triangles.comp"},
        {"geometry/cull_triangles.comp", "SHADOW"},
        {"geometry/cull_instances.comp"},
        {"geometry/cull_instances.comp", "SHADOW"},
        {"lighting/light.comp", "DOMES"},
        {"lighting/light.comp"},
        raster_recipe(false, "MASKED"),
        raster_recipe(true, "MASKED"),
        raster_recipe(false, "BLENDED"),
        {"decals/decals.comp"},
        {"geometry/cull_chunks.comp"},
        {"geometry/cull_chunks.comp", "SHADOW"},
        {"geometry/cull_clusters.comp"},
        {"geometry/cull_clusters.comp", "SHADOW"},
        {"geometry/raster_regions.comp"},
        {"geometry/raster_regions.comp", "SHADOW"},
        {"views/routes.comp"},
        {"common/pyramid.comp"},
        {"common/pyramid.comp", "ROUTES"},
        {"lighting/keep_pages.comp"},
        {"lighting/pair_pages.comp"},
        {"lighting/underlay_pages.comp"},
        {"lighting/offer_pages.comp"},
        {"lighting/assign_pages.comp"},
        {"lighting/clear_pages.comp"},
        {"occlusion/guides.comp"},
        {"occlusion/horizons.comp"},
        {"occlusion/spread.comp"},
        {"surroundings/atmosphere.comp"},
        {"surroundings/fade.comp"},
        {"shading/composite.comp"},
        {"shading/composite.comp", "SPLATS"},
        {"particles/sprites.comp"},
        {"lines/segments.comp"},
        {"splats/spread.comp"},
        {"splats/allot.comp"},
        {"splats/sort.comp"},
        {"splats/light.comp", "SHADOWS DOMES"},
        {"splats/light.comp", "SHADOWS"},
        {"splats/light.comp", "DOMES"},
        {"splats/light.comp"},
        {"post/meter.comp"},
        {"post/keep.comp"},
        {"post/history.comp"},
        {"post/history.comp", "FOLLOW"},
        {"post/bloom.comp", "FIRST"},
        {"post/bloom.comp"},
        {"post/bloom.comp", "UP"},
        {"post/present.comp"},
        {"post/upscale.comp"},
        {"post/upscale.comp", "FOLLOW"},
        {"post/reaches.comp"},
        {"post/reaches.comp", "SPREAD"},
        {"post/defocus.comp"},
        {"post/streaks.comp"},
        {"shading/debug_view.comp"},
        {"shading/layers.comp"},
        {"window/overlay.comp"},
        raster_recipe(false, ""),
        raster_recipe(true, ""),
    };
    return recipes;
}

std::span<const Recipe> ray_recipes() {
    static const std::vector<Recipe> recipes{
        {"rays/shade.comp"},          {"rays/trace.comp"},          {"rays/pose_trees.comp"},
        {"bounce/gather.comp"},       {"bounce/land.comp"},         {"bounce/resolve.comp"},
        {"bounce/count_cells.comp"},  {"bounce/choose_cells.comp"}, {"bounce/cell_rays.comp"},
        {"bounce/cell_results.comp"}, {"bounce/store_cells.comp"},  {"bounce/blend.comp"},
        {"bounce/catch_up.comp"},     {"bounce/spread.comp"},       {"bounce/apply.comp"},
        {"bounce/fog_rays.comp"},     {"bounce/add_fog.comp"},
    };
    return recipes;
}

std::span<const Recipe> path_recipes() {
    static const std::vector<Recipe> recipes{
        {"trace/advance_paths.comp"}, {"trace/start_paths.comp"}, {"trace/path_means.comp"}};
    return recipes;
}

std::vector<Recipe> graph_recipes(const GraphUses& uses) {
    std::vector<Recipe> recipes;
    if (uses.samples) recipes.push_back({"shading/surfaces.comp"});
    if (uses.fragment_tests)
        for (const bool shadow : {false, true}) recipes.push_back(raster_recipe(shadow, "MASKED"));
    if (uses.rays) recipes.push_back({"rays/shade.comp"});
    return recipes;
}

} // namespace fold::render
