// Sums what each chosen cell's rays have found. No cell's light changes until all have been read.
#include "bounce/cells.glsl"

void main() {
    uint update = own_update();
    if (update == none) return;
    uint cell = push.updates.at[update].cell;
    uint first = first_ray_of(update);
    seed_for_cell(cell, 2u);
    // In a table that is nearly full, chance would decide which cells get a place.
    bool may_make = !option(option_repeatable) || push.counts.at[0].live < push.cache.capacity / 8u * 5u;
    // Where a ray ends in a cell that has no light yet, this one's own stands in.
    vec3 own = is_usable(cell) ? unpack_light(CELL(cell).bounced) : vec3(0);
    uint expiry = push.updates.at[update].expiry - life_lost_in_a_bounce;

    vec3 sum = RAY(first + cell_aimed_ray).gathered;
    FOR(uint index = first; index < first + cell_bounces; ++index) {
        sum += RAY(index).gathered;
        if (RAY(index).state == ray_landed) {
            uint other = cell_of_ray(index, RAY(index).width, expiry, may_make);
            vec3 light = own;
            if (other != none && is_usable(other)) light = light_of_cell(other);
            sum += albedo_of_ray(index) * light;
        }
    }
    bool is_parted = false;
    FOR(uint index = first + cell_first_probe; index < first + rays_of_a_cell; ++index)
        is_parted = is_parted || RAY(index).state == ray_landed || hops_of(RAY(index).flags) > 0u;
    push.updates.at[update].direct = light_of_shadow_ray(first + cell_shadow_ray);
    push.updates.at[update].bounced = sum / float(cell_bounces);
    push.updates.at[update].is_parted = uint(is_parted);
}
