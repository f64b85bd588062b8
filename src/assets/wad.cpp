#include "assets/wad.hpp"

#include "assets/images.hpp"
#include "assets/lower_case.hpp"
#include "core/files.hpp"
#include "core/missing_files.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <fstream>

// Error "bad-wad": An archive of textures is damaged, or is neither WAD2 nor WAD3.

namespace fold {
namespace fs = std::filesystem;
namespace {

constexpr std::size_t palette_bytes = std::size_t{256} * 3;
constexpr std::uint8_t clear_index = 255;
constexpr std::uint32_t most_lumps = 65536;

// The archive's own records, which are little-endian, as every supported machine is.
struct WadHeader {
    std::array<char, 4> magic{};
    std::uint32_t lump_count = 0;
    std::uint32_t directory = 0;
};

struct WadLump {
    std::uint32_t start = 0;
    std::uint32_t bytes = 0;
    std::uint32_t unpacked_bytes = 0;
    char type = 0;
    char compression = 0;
    std::uint16_t padding = 0;
    std::array<char, 16> name{};

    std::string key() const { return in_lower_case({name.begin(), std::ranges::find(name, '\0')}); }
    bool is_texture() const { return (type == 'D' || type == 'C') && compression == 0; }
};

struct MipHeader {
    std::array<char, 16> name{};
    std::uint32_t width = 0;
    std::uint32_t height = 0;
    std::array<std::uint32_t, 4> starts{};
};

static_assert(sizeof(WadHeader) == 12 && sizeof(WadLump) == 32 && sizeof(MipHeader) == 40);

/// Reads only what is asked for, since an archive may hold thousands of textures of which a map uses ten.
class WadFile {
public:
    static Result<WadFile> open(const fs::path& path) {
        std::error_code error;
        if (!fs::is_regular_file(path, error)) return fail(missing_file(path));
        WadFile wad(path, fs::file_size(path, error));
        const std::optional<WadHeader> header = wad.record_at<WadHeader>(0);
        const std::string_view magic = header ? std::string_view(header->magic.data(), 4) : "";
        if (magic != "WAD2" && magic != "WAD3") return wad.damaged("it does not start with WAD2 or WAD3");
        wad.colours_in_textures_ = magic == "WAD3";
        const auto directory = header->lump_count <= most_lumps
                                   ? wad.bytes_at(header->directory, header->lump_count * sizeof(WadLump))
                                   : std::nullopt;
        if (!directory) return wad.damaged("its directory is cut short or too long");
        wad.lumps_.resize(header->lump_count);
        if (!wad.lumps_.empty()) std::memcpy(wad.lumps_.data(), directory->data(), directory->size());
        return wad;
    }

    const std::vector<WadLump>& lumps() const { return lumps_; }
    bool has_colours() { return colours_in_textures_ || shared_palette(); }

    Result<Image> texture(const std::string& name) {
        const auto lump =
            std::ranges::find_if(lumps_, [&](const WadLump& each) { return each.is_texture() && each.key() == name; });
        if (lump == lumps_.end())
            return fail("missing-file", fmt::format("{} has no texture \"{}\". Check the name.", path_.string(), name));
        const std::optional<MipHeader> mips = record_at<MipHeader>(lump->start);
        if (!mips) return damaged("a texture is cut short");
        if (const Result<> fits = check_image_size(mips->width, mips->height, (path_ / name).string()); !fits)
            return fail(fits.error());
        const std::uint64_t count = std::uint64_t{mips->width} * mips->height;
        const auto indices = bytes_at(std::uint64_t{lump->start} + mips->starts.front(), count);
        // Half-Life's palette follows the smallest mip, after two bytes that count its colours.
        const auto palette =
            colours_in_textures_
                ? bytes_at(std::uint64_t{lump->start} + mips->starts.back() + count / 64 + 2, palette_bytes)
                : shared_palette().value_or(grey_palette());
        if (!indices || !palette) return damaged("a texture is cut short");
        return painted({mips->width, mips->height}, *indices, *palette, name.starts_with('{'));
    }

private:
    WadFile(const fs::path& path, std::uint64_t size) : path_(path), size_(size), file_(path, std::ios::binary) {}

    tl::unexpected<Error> damaged(const char* cause) const {
        return fail("bad-wad", fmt::format("{} cannot be read: {}. Build the archive again.", path_.string(), cause));
    }

    std::optional<std::string> bytes_at(std::uint64_t start, std::uint64_t count) {
        if (start > size_ || count > size_ - start) return std::nullopt;
        std::string bytes(count, '\0');
        file_.seekg(static_cast<std::streamoff>(start));
        if (!file_.read(bytes.data(), static_cast<std::streamsize>(count))) return std::nullopt;
        return bytes;
    }

    template <class Fixed>
    std::optional<Fixed> record_at(std::uint64_t start) {
        const std::optional<std::string> bytes = bytes_at(start, sizeof(Fixed));
        if (!bytes) return std::nullopt;
        Fixed record;
        std::memcpy(&record, bytes->data(), sizeof record);
        return record;
    }

    std::optional<std::string> shared_palette() {
        for (const WadLump& lump : lumps_)
            if (lump.type == '@' && lump.key() == "palette") return bytes_at(lump.start, palette_bytes);
        const std::optional<fs::path> file = palette_beside(path_);
        const std::string bytes = file ? read_file(*file, palette_bytes).value_or("") : "";
        return bytes.size() == palette_bytes ? std::optional(bytes) : std::nullopt;
    }

    /// Quake's palette is ramps of 16 shades, which run from dark to light in its first half and back in its second.
    static std::string grey_palette() {
        std::string palette;
        for (int index = 0; index < 256; ++index) {
            const int shade = index < 128 ? index % 16 : 15 - index % 16;
            palette.append(3, static_cast<char>(12 * shade + 15));
        }
        return palette;
    }

    static Image painted(Image image, const std::string& indices, const std::string& palette, bool masked) {
        constexpr std::uint8_t unseen_grey = 48; // Filtering mixes it into the mask's edge.
        image.rgba.reserve(indices.size() * 4);
        for (const char letter : indices) {
            const auto index = static_cast<std::uint8_t>(letter);
            const bool clear = masked && index == clear_index;
            for (std::size_t channel = 0; channel < 3; ++channel)
                image.rgba.push_back(clear ? unseen_grey
                                           : static_cast<std::uint8_t>(palette[std::size_t{index} * 3 + channel]));
            image.rgba.push_back(clear ? 0 : 255);
        }
        return image;
    }

    fs::path path_;
    std::uint64_t size_;
    std::ifstream file_;
    std::vector<WadLump> lumps_;
    bool colours_in_textures_ = false;
};

} // namespace

bool is_in_wad(const fs::path& path) {
    std::error_code absent;
    return in_lower_case(path.parent_path().extension()) == ".wad" && !fs::is_directory(path.parent_path(), absent);
}

Result<std::vector<std::string>> wad_texture_names(const fs::path& wad) {
    return WadFile::open(wad).map([](const WadFile& file) {
        std::vector<std::string> names;
        for (const WadLump& lump : file.lumps())
            if (lump.is_texture()) names.push_back(lump.key());
        return names;
    });
}

std::optional<fs::path> palette_beside(const fs::path& wad) {
    std::error_code absent;
    for (const char* place : {"palette.lmp", "gfx/palette.lmp", "../palette.lmp", "../gfx/palette.lmp"})
        if (const fs::path file = wad.parent_path() / place; fs::is_regular_file(file, absent)) return file;
    return std::nullopt;
}

bool has_palette(const fs::path& wad) {
    Result<WadFile> file = WadFile::open(wad);
    return file && file->has_colours();
}

Result<Image> read_wad_texture(const fs::path& path) {
    Result<WadFile> file = WadFile::open(path.parent_path());
    return file ? file->texture(in_lower_case(path.filename())) : fail(file.error());
}

std::vector<fs::path> files_behind_wad_texture(const fs::path& path) {
    std::vector files{path.parent_path()};
    if (const std::optional<fs::path> palette = palette_beside(path.parent_path())) files.push_back(*palette);
    return files;
}

} // namespace fold
