find_package(meshoptimizer REQUIRED)
find_package(OpenEXR REQUIRED)
pkg_check_modules(draco REQUIRED IMPORTED_TARGET draco)
pkg_check_modules(stb REQUIRED IMPORTED_TARGET stb)
pkg_check_modules(webp REQUIRED IMPORTED_TARGET libwebp)

fold_layer(assets USES core
    LINKS meshoptimizer::meshoptimizer OpenEXR::OpenEXR PkgConfig::draco PkgConfig::stb
    PkgConfig::webp)
