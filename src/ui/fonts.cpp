#include "ui/fonts.hpp"

#include "core/exported.hpp"

#include <fmt/core.h>
#include <fontconfig/fontconfig.h>
#include <ft2build.h>
#include FT_FREETYPE_H
#include <utf8proc.h>

#include <algorithm>
#include <map>
#include <unordered_map>

namespace fold::ui {
namespace {

template <auto release>
struct Releaser {
    void operator()(auto* held) const { release(held); }
};

template <class T, auto release>
using Held = std::unique_ptr<T, Releaser<release>>;

using Face = Held<FT_FaceRec_, FT_Done_Face>;

} // namespace

struct Fonts::State {
    Held<FT_LibraryRec_, FT_Done_FreeType> library;
    Held<FcConfig, FcConfigDestroy> config;
    Held<FcFontSet, FcFontSetDestroy> system; ///< Best first. It is listed when it is first needed.
    Face own;
    std::vector<Face> shipped; ///< With an exported game.
    std::map<int, Face> opened;
    std::map<FT_Face, std::filesystem::path> files; ///< Of those opened.
    std::unordered_map<char32_t, FT_Face> chosen;

    State() {
        FT_Library started = nullptr;
        if (FT_Init_FreeType(&started) == 0) library.reset(started);
        const std::optional<std::filesystem::path> engine = exported::running_from();
        if (!engine) return;
        std::error_code absent;
        const std::filesystem::directory_iterator listing(*engine / exported::fonts, absent);
        for (const std::filesystem::path& file : std::set<std::filesystem::path>(listing, {}))
            if (Face face = open(file.c_str(), 0)) shipped.push_back(std::move(face));
    }

    Face open(const char* file, long index) const {
        FT_Face face = nullptr;
        if (!library || FT_New_Face(library.get(), file, index, &face) != 0) return nullptr;
        Face held(face);
        return FT_IS_SCALABLE(face) ? std::move(held) : nullptr;
    }

    void list_system() {
        config.reset(FcInitLoadConfigAndFonts());
        const Held<FcPattern, FcPatternDestroy> wanted(FcNameParse(reinterpret_cast<const FcChar8*>("sans-serif")));
        FcConfigSubstitute(config.get(), wanted.get(), FcMatchPattern);
        FcDefaultSubstitute(wanted.get());
        FcResult result = FcResultNoMatch;
        system.reset(FcFontSort(config.get(), wanted.get(), FcTrue, nullptr, &result));
    }

    FT_Face system_face(char32_t character) {
        for (const Face& face : shipped)
            if (FT_Get_Char_Index(face.get(), character) != 0) return face.get();
        if (!config) list_system();
        for (int number = 0; system && number < system->nfont; ++number) {
            const FcPattern* font = system->fonts[number];
            FcCharSet* characters = nullptr;
            FcChar8* file = nullptr;
            int index = 0;
            FcPatternGetInteger(font, FC_INDEX, 0, &index);
            if (FcPatternGetCharSet(font, FC_CHARSET, 0, &characters) != FcResultMatch ||
                FcCharSetHasChar(characters, character) == FcFalse ||
                FcPatternGetString(font, FC_FILE, 0, &file) != FcResultMatch)
                continue;
            const auto [face, is_new] = opened.try_emplace(number);
            if (is_new) face->second = open(reinterpret_cast<const char*>(file), index);
            if (!face->second) continue;
            files[face->second.get()] = reinterpret_cast<const char*>(file);
            return face->second.get();
        }
        return nullptr;
    }
};

Fonts::Fonts() : state_(std::make_unique<State>()) {}

Fonts::~Fonts() = default;

Result<> Fonts::choose(const std::filesystem::path& file) {
    state_->chosen.clear();
    state_->own = file.empty() ? nullptr : state_->open(file.c_str(), 0);
    if (file.empty() || state_->own) return {};
    return fail("bad-font",
                fmt::format("{} is not a font that can be scaled. Name a .ttf or .otf file.", file.string()));
}

FT_FaceRec_* Fonts::face_for(char32_t character) {
    State& state = *state_;
    if (const auto known = state.chosen.find(character); known != state.chosen.end()) return known->second;
    const bool is_own = state.own && FT_Get_Char_Index(state.own.get(), character) != 0;
    FT_Face face = is_own ? state.own.get() : state.system_face(character);
    if (face == nullptr) face = character != U' ' ? face_for(U' ') : state.own.get();
    return state.chosen[character] = face;
}

std::vector<std::filesystem::path> system_fonts_for(const std::set<std::string>& texts,
                                                    const std::vector<std::filesystem::path>& own) {
    Fonts::State state;
    std::vector<std::filesystem::path> needed;
    const auto need = [&](char32_t character) {
        const auto file = state.files.find(state.system_face(character));
        if (file != state.files.end() && std::ranges::find(needed, file->second) == needed.end())
            needed.push_back(file->second);
    };
    need(U'a');

    std::set<char32_t> characters;
    for (const std::string& text : texts) {
        for (std::size_t at = 0; at < text.size(); ++at) {
            utf8proc_int32_t character = 0;
            const auto* bytes = reinterpret_cast<const utf8proc_uint8_t*>(&text[at]);
            if (utf8proc_iterate(bytes, static_cast<utf8proc_ssize_t>(text.size() - at), &character) > 1)
                characters.insert(character);
        }
    }
    for (const std::filesystem::path& file : own)
        if (const Face face = state.open(file.c_str(), 0))
            std::erase_if(characters, [&](char32_t known) { return FT_Get_Char_Index(face.get(), known) != 0; });
    for (const char32_t character : characters) need(character);
    return needed;
}

} // namespace fold::ui
