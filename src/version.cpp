#include <foldspace/version.hpp>

namespace fold {

std::string_view version() {
    return FOLDSPACE_VERSION;
}

} // namespace fold
