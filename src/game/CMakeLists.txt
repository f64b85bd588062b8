# A library of its own, so that a program with no window needs no SDL.
find_package(nlohmann_json REQUIRED)
pkg_check_modules(sdl2 REQUIRED sdl2)

# Without SDL's -D_REENTRANT, which changes nothing but would rule out the precompiled headers.
add_library(fold_sdl INTERFACE)
target_include_directories(fold_sdl SYSTEM INTERFACE ${sdl2_INCLUDE_DIRS})
target_link_libraries(fold_sdl INTERFACE ${sdl2_LINK_LIBRARIES})

fold_layer(game LINKS foldspace fold_sdl fmt::fmt nlohmann_json::nlohmann_json)
fold_embed(fold_game fold::game embedded_lua lua)

add_library(foldspace_game SHARED $<TARGET_OBJECTS:fold_game>)
add_library(foldspace::game ALIAS foldspace_game)
target_link_libraries(foldspace_game PUBLIC foldspace PRIVATE fold_sdl fmt::fmt)
set_target_properties(foldspace_game PROPERTIES OUTPUT_NAME foldspace-game EXPORT_NAME game LINKER_LANGUAGE CXX
    SOVERSION ${binary_version} INSTALL_RPATH "$ORIGIN")
