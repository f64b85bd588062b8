#include "render/rays/ray_scene.hpp"

#include "render/common/changed.hpp"

namespace fold::render {
namespace {

constexpr shader::RaySky no_sky{.outlook = {.panorama = none}};

} // namespace

void RayScene::update(const Recording& recording, const Scene& scene, const Changes& changes, GpuScene& geometry,
                      int light_depth) {
    bytes_sent_ = 0;
    const bool spaces_changed = changed(spaces_version_, scene.version<Space>()) || changes.environments;
    if (spaces_changed) describe_spaces(recording, scene);
    const bool openings_changed = changed(topology_, scene.topology());
    if ((openings_changed && openings_.update(*topology_)) || spaces_changed) glows_.outdate();
    instances_.update(scene, changes, geometry, geometry.loading());
    forest_.settle();
    if (instances_.any_placed() || !changes.rows.empty()) groups_.place(scene);
    forest_.settle();
    const bool lights_changed = beams_.update(scene, changes, openings_, light_depth);

    tables_.scene_nodes = forest_.flush(recording, bytes_sent_);
    tables_.groups = groups_.flush(recording, bytes_sent_);
    tables_.openings = openings_.flush(recording, bytes_sent_);
    tables_.instances = instances_.flush(recording, bytes_sent_);
    glows_.flush(recording, scene, openings_, tables_, bytes_sent_);
    beams_.flush(recording, scene, tables_, bytes_sent_);
    meshes_.flush(recording, tables_, bytes_sent_);
    has_changed_ = bytes_sent_ > 0 || lights_changed || !changes.materials.empty();
}

void RayScene::describe_spaces(const Recording& recording, const Scene& scene) {
    // A cell of the light cache can outlive its space, so a slot that is no space must still have a tree.
    constexpr SpaceId root_space;
    std::vector<shader::RaySpace> spaces(scene.frame_count(), {.root = groups_.root_of(root_space)});
    skies_.clear();
    for (const SpaceId space : scene.spaces()) {
        const Environment environment = scene.environment(space);
        spaces[space.slot] = {.root = groups_.root_of(space),
                              .background = environment.background,
                              .ambient = environment.ambient,
                              .fog_color = environment.fog.color,
                              .fog_density = static_cast<float>(environment.fog.density),
                              .fog_ceiling = fog_ceiling_of(environment),
                              .fog_lit = is_lit(environment.fog) ? 1U : 0U,
                              .fog_forward = static_cast<float>(environment.fog.forward)};
        if (environment.sky) skies_.emplace_back(space, no_sky);
    }
    for (uint slot = 0; slot < spaces.size(); ++slot) sky_table_.set(slot, no_sky);
    tables_.spaces = space_store_.assign(recording, spaces);
    bytes_sent_ += std::span(spaces).size_bytes();
}

const shader::RayTables& RayScene::tables_with_skies(const Recording& recording, Surroundings& surroundings,
                                                     Zones& zones) {
    for (auto& [space, sent] : skies_) {
        shader::RaySky sky = no_sky;
        if (const auto dome = surroundings.skies().describe(recording, zones, space, sky.outlook))
            sky.dome = dome->image;
        if (std::ranges::equal(std::as_bytes(std::span(&sky, 1)), std::as_bytes(std::span(&sent, 1)))) continue;
        sent = sky;
        sky_table_.set(space.slot, sky);
    }
    tables_.skies = sky_table_.flush(recording, bytes_sent_);
    return tables_;
}

} // namespace fold::render
