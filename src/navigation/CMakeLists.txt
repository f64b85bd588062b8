# Debian's Recast and Detour come with no CMake package.
find_path(RECAST_INCLUDE_DIR Recast.h PATH_SUFFIXES recastnavigation REQUIRED)
find_library(RECAST_LIBRARY Recast REQUIRED)
find_library(DETOUR_LIBRARY Detour REQUIRED)
fold_layer(navigation USES collision LINKS ${RECAST_LIBRARY} ${DETOUR_LIBRARY})
target_include_directories(fold_navigation SYSTEM PRIVATE ${RECAST_INCLUDE_DIR})
