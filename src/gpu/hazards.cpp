#include "gpu/hazards.hpp"

#include <algorithm>

namespace fold::gpu {

bool Hazards::conflicts(const Usage& usage, Access access) const {
    if (usage.written == epoch_) return true;
    if (access != Access::write_part && usage.part_written == epoch_) return true;
    if (access != Access::read && usage.read == epoch_) return true;
    return usage.group != nullptr && access != Access::read && conflicts(*usage.group, Access::write_part);
}

void Hazards::note(const Use& use) {
    switch (use.access) {
    case Access::read: use.usage->read = epoch_; break;
    case Access::write: use.usage->written = epoch_; break;
    case Access::write_part: use.usage->part_written = epoch_; break;
    }
    if (use.usage->group != nullptr && use.access != Access::read) note({use.usage->group, Access::write_part});
}

bool Hazards::admit(std::span<const Use> uses) {
    const bool needs_barrier =
        std::any_of(uses.begin(), uses.end(), [this](const Use& use) { return conflicts(*use.usage, use.access); });
    if (needs_barrier) note_barrier();
    for (const Use& use : uses) note(use);
    return needs_barrier;
}

} // namespace fold::gpu
