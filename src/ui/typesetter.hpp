#pragma once

#include "ui/fonts.hpp"

#include <foldspace/scene/interface_components.hpp>

#include <map>

namespace fold::ui {

/// Of one text, in characters, and of each side of its image. What lies past them is left out.
inline constexpr std::size_t max_text_characters = 20'000;
inline constexpr int max_text_pixels = 4096;

struct TextRequest {
    std::string text; ///< UTF-8. A byte that is not shows as U+FFFD.
    int pixels = 16;  ///< The font's size.
    int wrap = 0;     ///< The widest that a line may be, or 0.
    TextAlign align = TextAlign::start;

    auto operator<=>(const TextRequest&) const = default;
};

struct SetText {
    /// White, with the letters in its alpha. It reaches `margin` past the lines on every side. Null with no font.
    std::shared_ptr<const Image> image;
    ivec2 size{0}; ///< Of the lines.
    int margin = 0;
    bool right_to_left = false; ///< Whether its first paragraph reads so.
};

/// Shapes, orders, wraps and draws text in any script.
class Typesetter {
public:
    Result<> set_font(const std::filesystem::path& file);
    /// The same request gives the same image, until a `forget_unused` that it has not been asked for since the last.
    const SetText& set(const TextRequest& request);
    void forget_unused();

private:
    std::unique_ptr<Fonts> fonts_; ///< Made when first needed.
    std::filesystem::path font_;
    std::map<TextRequest, std::pair<SetText, bool>> known_;
};

} // namespace fold::ui
