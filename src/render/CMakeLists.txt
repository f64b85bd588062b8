find_package(nlohmann_json REQUIRED)
find_package(OpenEXR REQUIRED)
pkg_check_modules(stb REQUIRED IMPORTED_TARGET stb)
pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET libxxhash)

fold_layer(render USES scene gpu collision LINKS nlohmann_json::nlohmann_json OpenEXR::OpenEXR PkgConfig::stb PkgConfig::xxhash)

# Shaders are compiled at run time, since material graphs are spliced into them, and cached on disk.
fold_embed(fold_render fold::render shader_text comp vert frag glsl h)
