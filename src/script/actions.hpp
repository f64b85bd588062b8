#pragma once

#include <foldspace/physics/character.hpp>
#include <foldspace/script/input.hpp>

#include <set>

namespace fold::script {

/// What one player is doing in one step.
struct Actions {
    using Names = std::set<std::string, std::less<>>;

    dvec2 move{0};
    dvec2 turn{0};
    Names held;     ///< Until they are released.
    Names pressed;  ///< Those that went down in this step.
    Names released; ///< Those that came up since the last.
    dvec2 view{16.0 / 9, 0};

    bool is_down(std::string_view action) const { return held.contains(action) || pressed.contains(action); }

    /// Forgets what lasts one step.
    void begin_step();
    void take(const InputEntry& entry);
    CharacterInput character_input(bool flying) const;
};

} // namespace fold::script
