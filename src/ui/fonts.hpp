#pragma once

#include <foldspace/core/result.hpp>

#include <filesystem>
#include <memory>
#include <vector>

struct FT_FaceRec_;

namespace fold::ui {

/// A game's font, or else the system's, with the system's others behind it for the characters that it lacks.
class Fonts {
public:
    Fonts();
    Fonts(const Fonts&) = delete;
    Fonts& operator=(const Fonts&) = delete;
    ~Fonts();

    /// Empty is the system's. Fails with "bad-font", and then uses the system's.
    Result<> choose(const std::filesystem::path& file);
    /// The first font that has a character, or else the first of all. Null if the system has none.
    FT_FaceRec_* face_for(char32_t character);

private:
    struct State;
    std::unique_ptr<State> state_;
};

} // namespace fold::ui
