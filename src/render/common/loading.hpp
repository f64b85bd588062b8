#pragma once

#include <algorithm>
#include <cstddef>

namespace fold::render {

/// How one update of a scene treats assets that are not on the GPU yet.
struct Loading {
    enum class Textures { undecided, exact, compressed };

    /// While undecided none is loaded, since no picture is wanted yet.
    Textures textures = Textures::undecided;
    /// Otherwise what is not ready is left for a later update.
    bool waits = true;
    /// What an update that does not wait may still send.
    std::size_t spare_bytes = 0;
    /// Whether a new material graph must be ready for rays too.
    bool with_rays = false;
    /// What it has sent of textures and skies.
    std::size_t image_bytes = 0;

    /// Whether something of this size may be sent now. The last thing that an update sends may overrun.
    bool admit(std::size_t bytes) {
        if (waits) return true;
        if (spare_bytes == 0) return false;
        spare_bytes -= std::min(bytes, spare_bytes);
        return true;
    }
};

} // namespace fold::render
