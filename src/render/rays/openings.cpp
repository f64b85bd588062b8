#include "render/rays/openings.hpp"

#include <algorithm>

namespace fold::render {
namespace {

shader::RayOpening describe_for_rays(const Opening& opening, uint exit) {
    return {.centre_hi = opening.centre(),
            .exit = exit,
            .centre_lo = shader::low_part(opening.centre()),
            .flags = (opening.admits(Traveller::sight) ? shader::opening_admits_sight : 0) |
                     (opening.admits(Traveller::light) ? shader::opening_admits_light : 0) |
                     (opening.shape == OpeningShape::ellipse ? shader::opening_ellipse : 0),
            .normal = opening.normal(),
            .space = opening.space.slot,
            .across_x = dvec3(opening.space_from_opening[0]) / opening.half_size.x,
            .scale = static_cast<float>(opening.scale),
            .across_y = dvec3(opening.space_from_opening[1]) / opening.half_size.y,
            .exit_from_entry = shader::to_affine(dmat4(dmat3(opening.exit_from_entry) / opening.scale))};
}

/// It is thick enough to hold the faces that are flush with the opening, so a ray that stops at one has found it.
Bounds box_round(const Opening& opening) {
    const dvec3 half_size(opening.half_size + flush_distance, 2 * flush_distance);
    return transform_bounds(opening.space_from_opening, {-half_size, half_size});
}

} // namespace

bool RayOpenings::update(const Topology& topology) {
    bool relinked = false;
    for (auto entry = kept_.begin(); entry != kept_.end();) {
        const bool is_gone = topology.find(entry->first) == no_opening;
        if (is_gone) {
            forest_.take(child_of(shader::child_opening, entry->second.index));
            table_.ranges.free(entry->second.index, 1);
            relinked = true;
        }
        entry = is_gone ? kept_.erase(entry) : std::next(entry);
    }
    for (const Opening& opening : topology.openings())
        if (!kept_.contains(opening.portal)) kept_[opening.portal] = {table_.ranges.allocate(1), {.exit = none}};

    for (const Opening& opening : topology.openings()) {
        Kept& kept = kept_.at(opening.portal);
        const shader::RayOpening record = describe_for_rays(opening, index_of(topology[opening.partner]));
        if (std::ranges::equal(std::as_bytes(std::span(&record, 1)), std::as_bytes(std::span(&kept.record, 1))))
            continue;
        relinked |= std::tie(record.exit, record.flags, record.space) !=
                    std::tie(kept.record.exit, kept.record.flags, kept.record.space);
        kept.record = record;
        table_.set(kept.index, record);
        forest_.put(groups_.root_of(opening.space), child_of(shader::child_opening, kept.index), box_round(opening));
    }
    return relinked;
}

} // namespace fold::render
