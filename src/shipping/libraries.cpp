#include "shipping/libraries.hpp"

#include "core/failure.hpp"
#include "core/files.hpp"
#include "shipping/tools.hpp"

#include <elf.h>
#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <map>
#include <span>

namespace fold::shipping {
namespace fs = std::filesystem;
namespace {

constexpr std::uintmax_t max_library_bytes = std::uintmax_t{4} << 30;

// Each list holds the beginnings of names.

/// The C and C++ runtimes, the core of X11 and ALSA, and whatever belongs to a GPU's driver.
constexpr std::array never_bundled{"ld-linux", "libc.so",    "libm.so",   "libdl.so",     "libpthread.so", "librt.so",
                                   "libmvec.", "libresolv.", "libgcc_s.", "libstdc++.so", "libX11.so",     "libxcb.so",
                                   "libGL",    "libEGL",     "libOpenGL", "libasound.so", "libvulkan_",    "libnvidia"};

constexpr std::array shared_with_desktop{
    "libX",          "libxcb-",     "libxkbcommon.", "libwayland-", "libdecor-",  "libdrm.",     "libgbm.",
    "libvulkan.so",  "libpulse",    "libpipewire",   "libdbus-",    "libsystemd", "libudev.",    "libglib-",
    "libfontconfig", "libfreetype", "libharfbuzz.",  "libfribidi.", "libpng",     "libsndfile.", "libz.",
    "libzstd.",      "liblzma.",    "libexpat.",     "libffi.",     "libbsd.",    "libmd."};

bool is_listed(const std::string& name, std::span<const char* const> list) {
    return std::ranges::any_of(list, [&](const char* beginning) { return name.starts_with(beginning); });
}

template <class T>
T record_at(const std::string& bytes, std::size_t offset) {
    T record{};
    if (offset <= bytes.size() && sizeof record <= bytes.size() - offset)
        std::memcpy(&record, bytes.data() + offset, sizeof record);
    return record;
}

/// The libraries that a program or a library names itself. `ldd` does not tell who needs which.
std::vector<std::string> needed_by(const fs::path& file) {
    const std::string bytes = value_or_throw(read_file(file, max_library_bytes));
    const auto header = record_at<Elf64_Ehdr>(bytes, 0);
    const auto section = [&](std::size_t number) {
        return record_at<Elf64_Shdr>(bytes, header.e_shoff + number * sizeof(Elf64_Shdr));
    };
    std::vector<std::string> names;
    for (std::size_t number = 0; number < header.e_shnum; ++number) {
        const Elf64_Shdr table = section(number);
        if (table.sh_type != SHT_DYNAMIC) continue;
        for (std::size_t at = 0; at < std::min(table.sh_size, bytes.size()); at += sizeof(Elf64_Dyn)) {
            const auto entry = record_at<Elf64_Dyn>(bytes, table.sh_offset + at);
            const std::size_t name = section(table.sh_link).sh_offset + entry.d_un.d_val;
            if (entry.d_tag == DT_NEEDED && name < bytes.size()) names.emplace_back(bytes.c_str() + name);
        }
    }
    return names;
}

/// Where the system's loader finds each library, from lines such as "libz.so.1 => /lib/libz.so.1 (0x7f00)".
void locate_libraries(const fs::path& program, std::map<std::string, fs::path>& located) {
    const ToolOutput listed = run_tool({"ldd", program});
    if (!listed.succeeded)
        throw Failure("missing-program",
                      fmt::format("The libraries of {} cannot be listed: {}", program.string(), listed.text));
    constexpr std::string_view arrow = " => ";
    for (const std::string& line : lines_in(listed.text)) {
        const std::size_t middle = line.find(arrow);
        const std::size_t address = line.rfind(" (0x");
        if (middle == std::string::npos || address == std::string::npos) continue;
        const std::size_t name = line.find_first_not_of(" \t");
        const std::size_t file = middle + arrow.size();
        located.try_emplace(line.substr(name, middle - name), line.substr(file, address - file));
    }
}

class LibraryWalk {
public:
    std::vector<SharedLibrary> walk(const std::vector<fs::path>& programs) {
        for (const fs::path& program : programs) locate_libraries(program, located_);
        for (const fs::path& program : programs) add_needs(program, false);
        std::vector<SharedLibrary> all;
        all.reserve(found_.size());
        for (auto& [name, library] : found_) all.push_back(std::move(library));
        return all;
    }

private:
    /// Whatever a spare library needs is spare too, so that the system's build of it never meets an older one of ours.
    void add_needs(const fs::path& file, bool is_spare) {
        for (const std::string& name : needed_by(file)) {
            if (is_listed(name, never_bundled)) continue;
            const auto located = located_.find(name);
            if (located == located_.end())
                throw Failure("missing-program", fmt::format("{} needs {}, which is missing.", file.string(), name));
            const bool spares = is_spare || is_listed(name, shared_with_desktop);
            const auto [found, is_new] = found_.try_emplace(name, SharedLibrary{name, located->second, spares});
            if (!is_new && (found->second.is_spare || !spares)) continue;
            found->second.is_spare = spares;
            add_needs(located->second, spares);
        }
    }

    std::map<std::string, fs::path> located_;
    std::map<std::string, SharedLibrary> found_;
};

} // namespace

std::vector<SharedLibrary> libraries_for(const std::vector<fs::path>& programs) {
    return LibraryWalk().walk(programs);
}

} // namespace fold::shipping
