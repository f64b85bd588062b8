find_package(meshoptimizer REQUIRED)
find_package(OpenEXR REQUIRED)
pkg_check_modules(stb REQUIRED IMPORTED_TARGET stb)

fold_layer(assets USES core LINKS meshoptimizer::meshoptimizer OpenEXR::OpenEXR PkgConfig::stb)
