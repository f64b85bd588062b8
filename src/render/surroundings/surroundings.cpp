#include "render/surroundings/surroundings.hpp"

#include "render/common/changed.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cassert>

namespace fold::render {
namespace {

std::map<uint, SeenZone> seen_zones(const ViewTree& tree, std::span<const ZoneOfView> of_view) {
    std::map<uint, SeenZone> zones;
    for (std::size_t index = 0; index < of_view.size(); ++index) {
        const View& view = tree.views[index];
        const SeenZone seen{view.space, of_view[index].anchor, dvec3(view.space_from_eye[3]), view.hops, !view.closed};
        SeenZone& zone = zones.try_emplace(of_view[index].index, seen).first->second;
        if (seen.open && (!zone.open || seen.hops < zone.hops)) zone = seen;
    }
    return zones;
}

} // namespace

void Surroundings::update(const Recording& recording, const Scene& scene, const Changes& changes, Loading& loading) {
    const bool environments_changed = changed(spaces_version_, scene.version<Space>()) || changes.environments;
    if (environments_changed) {
        const std::vector<SpaceId> spaces = scene.spaces();
        scene_has_sky_ = std::any_of(spaces.begin(), spaces.end(),
                                     [&](SpaceId space) { return scene.environment(space).sky.has_value(); });
    }
    scene_has_any_ = scene_has_sky_ || !scene.with<Probe>().empty();
    const std::size_t awaited = skies_.pending();
    if (scene_has_sky_ || environments_changed) skies_.update(recording, scene, environments_changed, loading);
    if (skies_.pending() < awaited) probes_.invalidate();
    probes_.update(scene, changes, environments_changed);
}

shader::LightTables Surroundings::upload(const Recording& recording, const ViewTree& tree,
                                         std::span<const ZoneOfView> of_view, Zones& zones, bool with_probes,
                                         FrameStats& stats) {
    assert(of_view.size() == tree.views.size());
    any_domes_ = false;
    shader::LightTables tables = zones.tables();
    if (!scene_has_any_) return tables;
    const bool capture = recording.option(shader::option_capture);
    const std::map<uint, SeenZone> seen = seen_zones(tree, of_view);
    skies_.begin();
    probes_.choose(recording, with_probes ? seen : std::map<uint, SeenZone>(), capture);

    std::vector<shader::Outlook> outlooks(seen.rbegin()->first + 1, {.panorama = none});
    std::vector<shader::Dome> domes;
    for (const auto& [index, zone] : seen) {
        shader::Outlook& outlook = outlooks[index];
        outlook.first_dome = static_cast<uint>(domes.size());
        if (with_probes) probes_.describe(zone, capture, domes);
        if (const std::optional<shader::Dome> sky = skies_.describe(recording, zones, zone.space, outlook))
            domes.push_back(*sky);
        outlook.dome_count = static_cast<uint>(domes.size()) - outlook.first_dome;
    }
    // A probe that is still to be captured counts, so that its arrival compiles nothing.
    any_domes_ = !domes.empty() || probes_.owes(Patience::for_missing);
    if (any_domes_) {
        const auto addresses = store_.assign_together(recording, domes, outlooks);
        tables.domes = addresses[0];
        tables.outlooks = addresses[1];
    }

    if (skies_.over_budget())
        stats.warnings.push_back(fmt::format("The picture shows more than {} different skies, so some spaces use their "
                                             "background and ambient light. Let more spaces share a sky.",
                                             Skies::max_skies));
    if (probes_.over_budget())
        stats.warnings.push_back(fmt::format("The spaces in the picture have more than {} probes, so the farthest are "
                                             "left out. Use fewer and larger probes.",
                                             Probes::max_probes));
    return tables;
}

} // namespace fold::render
