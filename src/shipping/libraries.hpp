#pragma once

#include <filesystem>
#include <vector>

namespace fold::shipping {

struct SharedLibrary {
    std::string name; ///< As programs ask for it.
    std::filesystem::path file;
    /// Most desktops have it, and their own build must then be used: a GPU driver or a sound server may share it.
    bool is_spare = false;
};

/// What some programs need, without the libraries that every desktop has. Throws "missing-program".
std::vector<SharedLibrary> libraries_for(const std::vector<std::filesystem::path>& programs);

} // namespace fold::shipping
