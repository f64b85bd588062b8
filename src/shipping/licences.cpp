#include "shipping/licences.hpp"

#include "core/failure.hpp"
#include "core/files.hpp"
#include "shipping/tools.hpp"

#include <map>
#include <set>

namespace fold::shipping {
namespace fs = std::filesystem;

/// The build generates this from the file.
const char* own_licence();

namespace {

constexpr std::uintmax_t max_licence_bytes = 16 << 20;
constexpr std::array compiled_in{"glslang-dev",     "spirv-tools",        "libglm-dev",  "libstb-dev",
                                 "libexpected-dev", "nlohmann-json3-dev", "libcli11-dev"};

constexpr const char* introduction =
    R"(This game runs on Foldspace, whose licence is in foldspace.txt. It comes with libraries and fonts from the packages
below, each under the licence in the file of its name. A shared library may be replaced by another build of it.
The source of each is the named source package, at that version, in the archive of the distribution that built it:
snapshot.debian.org for Debian, and launchpad.net for Ubuntu.

)";

/// The package of each file's name, from lines such as "zlib1g:amd64: /lib/libz.so.1.2.13". A package
/// may list under /lib what is found under /usr/lib.
std::map<std::string, std::string> packages_of(const std::vector<fs::path>& files) {
    std::vector<std::string> query{"dpkg-query", "--search"};
    for (const fs::path& file : files) {
        const fs::path real = fs::canonical(file);
        query.push_back(real);
        if (lies_within(real, "/usr/lib")) query.push_back("/" / real.lexically_relative("/usr"));
    }
    std::map<std::string, std::string> packages;
    for (const std::string& line : lines_in(run_tool(query).text)) {
        const std::size_t file = line.find(": /");
        const std::string package = line.substr(0, line.find_first_of(":,"));
        if (file != std::string::npos && package.find(' ') == std::string::npos)
            packages.try_emplace(fs::path(line.substr(file + 2)).filename(), package);
    }
    return packages;
}

/// Returns whether the package has a licence. Debian's refer to the long ones in a common folder.
bool copy_licence(const std::string& package, const fs::path& folder) {
    const Result<std::string> text = read_file(fs::path("/usr/share/doc") / package / "copyright", max_licence_bytes);
    if (!text) return false;
    value_or_throw(write_file(folder / (package + ".txt"), *text));
    std::error_code absent;
    for (const fs::directory_entry& common : fs::directory_iterator("/usr/share/common-licenses", absent)) {
        const fs::path name = fs::path("common-licenses") / common.path().filename();
        if (text->find(name.string()) != std::string::npos) copy_for_all(common.path(), folder / name);
    }
    return true;
}

} // namespace

std::vector<fs::path> write_licences(const std::vector<fs::path>& files, const fs::path& folder) {
    fs::create_directories(folder);
    value_or_throw(write_file(folder / "foldspace.txt", own_licence()));
    std::set<std::string> copied;
    for (const char* package : compiled_in)
        if (copy_licence(package, folder)) copied.insert(package);

    const std::map<std::string, std::string> packages = packages_of(files);
    std::vector<fs::path> unknown;
    for (const fs::path& file : files) {
        const auto package = packages.find(fs::canonical(file).filename());
        if (package != packages.end() && copy_licence(package->second, folder))
            copied.insert(package->second);
        else
            unknown.push_back(file);
    }

    std::vector<std::string> query{"dpkg-query", "--show", "--showformat",
                                   "${Package}, from ${source:Package} ${source:Version}\n"};
    query.insert(query.end(), copied.begin(), copied.end());
    const std::string sources = copied.empty() ? "" : run_tool(query).text;
    value_or_throw(write_file(folder / "README.txt", introduction + sources));
    return unknown;
}

} // namespace fold::shipping
