# Defines foldspace::foldspace and foldspace::game. The public headers use these two libraries, and no others.
include(CMakeFindDependencyMacro)
find_dependency(glm)
find_dependency(tl-expected)
include(${CMAKE_CURRENT_LIST_DIR}/foldspace-targets.cmake)
