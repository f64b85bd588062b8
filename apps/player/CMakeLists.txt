find_package(CLI11 REQUIRED)
pkg_check_modules(sdl2 REQUIRED sdl2)
pkg_check_modules(stb_font REQUIRED stb)

# Without SDL's -D_REENTRANT, which changes nothing but would rule out the precompiled headers.
add_library(player_libraries INTERFACE)
target_include_directories(player_libraries SYSTEM INTERFACE ${sdl2_INCLUDE_DIRS} ${stb_font_INCLUDE_DIRS})
target_link_libraries(player_libraries INTERFACE foldspace ${sdl2_LINK_LIBRARIES})

fold_program(player LINKS player_libraries CLI11::CLI11)
set_target_properties(player PROPERTIES OUTPUT_NAME foldspace-player)
add_dependencies(programs player)
