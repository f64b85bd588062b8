#include "ui/typesetter.hpp"

#include <linebreak.h>
#include <raqm.h>
#include <utf8proc.h>

#include <algorithm>
#include <mutex>
#include <span>

namespace fold::ui {
namespace {

/// FreeType and Raqm count in 64ths of a pixel.
constexpr double subpixels = 64;
constexpr double line_in_sizes = 1.3;
constexpr double ascent_in_sizes = 0.98;
constexpr std::uint32_t replacement_character = 0xFFFD;

using Characters = std::span<const std::uint32_t>;

struct Glyph {
    FT_Face face = nullptr;
    unsigned index = 0;
    dvec2 offset{0}; ///< From the line's left end on its baseline, with Y up.
    double advance = 0;
    std::uint32_t character = 0; ///< The first of those that it shows.
};

struct Line {
    std::vector<Glyph> glyphs;
    double width = 0;
    bool right_to_left = false;
};

std::vector<std::vector<std::uint32_t>> paragraphs_of(std::string_view text) {
    std::vector<std::vector<std::uint32_t>> paragraphs(1);
    for (std::size_t count = 0; !text.empty() && count < max_text_characters; ++count) {
        utf8proc_int32_t character = 0;
        const utf8proc_ssize_t length = utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(text.data()),
                                                         static_cast<utf8proc_ssize_t>(text.size()), &character);
        text.remove_prefix(length > 0 ? length : 1);
        if (length <= 0)
            paragraphs.back().push_back(replacement_character);
        else if (character == '\n')
            paragraphs.emplace_back();
        else if (character >= ' ' || character == '\t')
            paragraphs.back().push_back(std::max(character, utf8proc_int32_t{' '}));
    }
    return paragraphs;
}

/// By its first letter that has a direction.
bool reads_from_the_right(Characters paragraph) {
    for (const std::uint32_t character : paragraph) {
        const auto kind = utf8proc_get_property(static_cast<utf8proc_int32_t>(character))->bidi_class;
        if (kind == UTF8PROC_BIDI_CLASS_L) return false;
        if (kind == UTF8PROC_BIDI_CLASS_R || kind == UTF8PROC_BIDI_CLASS_AL) return true;
    }
    return false;
}

/// Marks and joiners must be shaped with the letter that they belong to.
bool follows_its_letter(std::uint32_t character) {
    const utf8proc_category_t kind = utf8proc_category(static_cast<utf8proc_int32_t>(character));
    return kind == UTF8PROC_CATEGORY_MN || kind == UTF8PROC_CATEGORY_MC || kind == UTF8PROC_CATEGORY_CF;
}

Line shape(Fonts& fonts, Characters text, int pixels, bool right_to_left) {
    Line line{.right_to_left = right_to_left};
    if (text.empty()) return line;
    const std::unique_ptr<raqm_t, void (*)(raqm_t*)> shaper(raqm_create(), raqm_destroy);
    raqm_set_text(shaper.get(), text.data(), text.size());
    raqm_set_par_direction(shaper.get(), right_to_left ? RAQM_DIRECTION_RTL : RAQM_DIRECTION_LTR);
    raqm_set_freetype_load_flags(shaper.get(), FT_LOAD_NO_HINTING);
    FT_Face face = nullptr;
    for (std::size_t at = 0; at < text.size(); ++at) {
        FT_Face next = face != nullptr && follows_its_letter(text[at]) ? face : fonts.face_for(text[at]);
        if (std::exchange(face, next) != next) FT_Set_Pixel_Sizes(face, 0, pixels);
        raqm_set_freetype_face_range(shaper.get(), face, at, 1);
    }
    std::size_t count = 0;
    const raqm_glyph_t* glyphs = raqm_layout(shaper.get()) ? raqm_get_glyphs(shaper.get(), &count) : nullptr;
    for (const raqm_glyph_t& glyph : std::span(glyphs, count)) {
        const dvec2 offset = dvec2(glyph.x_offset, glyph.y_offset) / subpixels + dvec2(line.width, 0);
        line.glyphs.push_back({glyph.ftface, glyph.index, offset, glyph.x_advance / subpixels, glyph.cluster});
        line.width += line.glyphs.back().advance;
    }
    return line;
}

/// Where each line of a paragraph ends: at the last place that Unicode allows, or else inside a word that is too long.
std::vector<std::size_t> line_ends(Characters paragraph, const Line& unbroken, double wrap) {
    static std::once_flag readied;
    std::call_once(readied, init_linebreak);
    std::vector<char> breaks(paragraph.size());
    set_linebreaks_utf32(paragraph.data(), paragraph.size(), "", breaks.data());
    std::vector<double> advances(paragraph.size());
    for (const Glyph& glyph : unbroken.glyphs) advances.at(glyph.character) += glyph.advance;

    std::vector<std::size_t> ends;
    for (std::size_t begin = 0; begin < paragraph.size(); begin = ends.back()) {
        std::size_t allowed = begin;
        std::size_t at = begin;
        for (double width = 0; at < paragraph.size(); ++at) {
            width += advances[at];
            if (width > wrap && at > begin && advances[at] > 0 && paragraph[at] != ' ') break;
            if (breaks[at] == LINEBREAK_ALLOWBREAK || breaks[at] == LINEBREAK_MUSTBREAK) allowed = at + 1;
        }
        ends.push_back(at < paragraph.size() && allowed > begin ? allowed : at);
    }
    return ends;
}

std::vector<Line> lines_of(Fonts& fonts, const TextRequest& request, double wrap) {
    std::vector<Line> lines;
    for (const std::vector<std::uint32_t>& paragraph : paragraphs_of(request.text)) {
        const bool right_to_left = reads_from_the_right(paragraph);
        Line whole = shape(fonts, paragraph, request.pixels, right_to_left);
        if (whole.width <= wrap) {
            lines.push_back(std::move(whole));
            continue;
        }
        std::size_t begin = 0;
        for (const std::size_t end : line_ends(paragraph, whole, wrap)) {
            Characters part = Characters(paragraph).subspan(begin, end - begin);
            begin = end;
            while (!part.empty() && part.back() == ' ') part = part.first(part.size() - 1);
            lines.push_back(shape(fonts, part, request.pixels, right_to_left));
        }
    }
    return lines;
}

void draw_glyph(Image& image, const Glyph& glyph, const dvec2& pen) {
    const ivec2 origin(std::floor(pen.x + glyph.offset.x), std::round(pen.y - glyph.offset.y));
    FT_Vector shift{std::lround((pen.x + glyph.offset.x - origin.x) * subpixels), 0};
    FT_Set_Transform(glyph.face, nullptr, &shift);
    const bool is_drawn =
        FT_Load_Glyph(glyph.face, glyph.index, FT_LOAD_RENDER | FT_LOAD_NO_BITMAP | FT_LOAD_TARGET_LIGHT) == 0;
    FT_Set_Transform(glyph.face, nullptr, nullptr);
    if (!is_drawn) return;
    const FT_Bitmap& bitmap = glyph.face->glyph->bitmap;
    const ivec2 corner = origin + ivec2(glyph.face->glyph->bitmap_left, -glyph.face->glyph->bitmap_top);
    const ivec2 first = glm::max(-corner, 0);
    const ivec2 end = glm::min(ivec2(bitmap.width, bitmap.rows), ivec2(image.width, image.height) - corner);
    for (int y = first.y; y < end.y; ++y) {
        for (int x = first.x; x < end.x; ++x) {
            std::uint8_t& alpha = image.rgba[4 * (std::size_t{image.width} * (corner.y + y) + corner.x + x) + 3];
            alpha = static_cast<std::uint8_t>(std::min(alpha + bitmap.buffer[y * bitmap.pitch + x], 255));
        }
    }
}

SetText typeset(Fonts& fonts, const TextRequest& request) {
    SetText set{.margin = request.pixels / 4 + 1};
    if (request.text.empty() || fonts.face_for(U' ') == nullptr) return set;
    const int most = max_text_pixels - 2 * set.margin;
    std::vector<Line> lines = lines_of(fonts, request, request.wrap > 0 ? std::min(request.wrap, most) : most);
    const int line_height = static_cast<int>(std::lround(line_in_sizes * request.pixels));
    lines.resize(std::min<std::size_t>(lines.size(), std::max(most / line_height, 1)));
    const double widest = std::ranges::max(lines, {}, &Line::width).width;
    set.size = {std::min<double>(std::ceil(widest), most), line_height * static_cast<int>(lines.size())};
    set.right_to_left = lines.front().right_to_left;

    const uvec2 extent(set.size + 2 * set.margin);
    Image image{extent.x, extent.y, std::vector<std::uint8_t>(std::size_t{4} * extent.x * extent.y, 255)};
    for (std::size_t alpha = 3; alpha < image.rgba.size(); alpha += 4) image.rgba[alpha] = 0;
    double baseline = set.margin + std::round(ascent_in_sizes * request.pixels);
    for (const Line& line : lines) {
        const bool is_flush_right = (request.align == TextAlign::end) != line.right_to_left;
        const double share = request.align == TextAlign::centre ? 0.5 : is_flush_right ? 1 : 0;
        for (const Glyph& glyph : line.glyphs)
            draw_glyph(image, glyph, {set.margin + share * (set.size.x - line.width), baseline});
        baseline += line_height;
    }
    set.image = std::make_shared<const Image>(std::move(image));
    return set;
}

} // namespace

Result<> Typesetter::set_font(const std::filesystem::path& file) {
    if (std::exchange(font_, file) == file) return {};
    known_.clear();
    if (!fonts_) fonts_ = std::make_unique<Fonts>();
    return fonts_->choose(file);
}

const SetText& Typesetter::set(const TextRequest& request) {
    if (!fonts_) fonts_ = std::make_unique<Fonts>();
    const auto [known, is_new] = known_.try_emplace(request);
    if (is_new) {
        TextRequest limited = request;
        limited.pixels = std::clamp(request.pixels, 1, max_text_pixels / 4);
        known->second.first = typeset(*fonts_, limited);
    }
    known->second.second = true;
    return known->second.first;
}

void Typesetter::forget_unused() {
    std::erase_if(known_, [](const auto& known) { return !known.second.second; });
    for (auto& known : known_) known.second.second = false;
}

} // namespace fold::ui
