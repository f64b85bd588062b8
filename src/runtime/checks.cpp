#include "audio/checks.hpp"
#include "navigation/checks.hpp"
#include "render/checks.hpp"

#include <foldspace/runtime/checks.hpp>

namespace fold {

std::vector<LevelCheck> system_checks() {
    return {SoundCheck(), check_walkers, render::check_cameras, render::check_material_counts};
}

} // namespace fold
