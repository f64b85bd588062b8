// Lists the cells to update. If more ask than the budget allows they draw lots, and those with no light come first.
#include "bounce/cells.glsl"

void main() {
    uint cell = gl_GlobalInvocationID.x;
    if (push.cache.keys.at[cell] == 0u || !is_wanted(cell)) return;
    // Chance must seldom overrun the budget, and must leave the others some of it.
    const float share_of_budget = 0.96;
    const float most_for_urgent = 0.75;
    float room = share_of_budget * float(push.budget);
    float urgent = float(push.counts.at[0].urgent);
    float others = float(push.counts.at[0].wanted) - urgent;
    float for_urgent = min(urgent, max(room - others, most_for_urgent * room));
    float odds = is_usable(cell) ? (room - for_urgent) / others : for_urgent / urgent;
    seed_for_cell(cell, 0u);
    if (random() >= odds) return;
    uint update = atomicAdd(push.counts.at[0].chosen, 1u);
    if (update >= push.budget) return;
    push.updates.at[update].cell = cell;
    push.updates.at[update].expiry = CELL(cell).expiry;
}
