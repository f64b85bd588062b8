# Embree is large, and nothing else needs it.
find_package(embree 3 QUIET)
if(NOT embree_FOUND)
    return()
endif()
find_package(CLI11 REQUIRED)

fold_program(bench_rays LINKS fold_render fold_level embree CLI11::CLI11)
