find_package(nlohmann_json REQUIRED)
find_package(OpenEXR REQUIRED)
pkg_check_modules(stb REQUIRED IMPORTED_TARGET stb)
pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET libxxhash)

fold_layer(render USES scene gpu LINKS nlohmann_json::nlohmann_json OpenEXR::OpenEXR PkgConfig::stb PkgConfig::xxhash)

# Shaders are compiled at run time, since material graphs are spliced into them, and cached on disk.
file(GLOB_RECURSE shaders CONFIGURE_DEPENDS *.comp *.vert *.frag *.glsl *.h)
add_custom_command(OUTPUT shader_text.cpp
    COMMAND ${CMAKE_COMMAND} -DROOT=${CMAKE_CURRENT_SOURCE_DIR} -DOUTPUT=shader_text.cpp
        -P ${PROJECT_SOURCE_DIR}/cmake/embed_shaders.cmake
    DEPENDS ${shaders}
    COMMENT "Embedding the shaders")
target_sources(fold_render PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/shader_text.cpp)
