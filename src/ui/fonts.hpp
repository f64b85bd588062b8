#pragma once

#include <foldspace/core/result.hpp>

#include <filesystem>
#include <memory>
#include <set>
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

    struct State;

private:
    std::unique_ptr<State> state_;
};

/// The system's usual font, and then those others that the texts need for characters that neither it nor any of `own`
/// has.
std::vector<std::filesystem::path> system_fonts_for(const std::set<std::string>& texts,
                                                    const std::vector<std::filesystem::path>& own);

} // namespace fold::ui
