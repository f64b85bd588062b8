find_package(meshoptimizer REQUIRED)
find_package(OpenEXR REQUIRED)
find_program(GLSLANG_VALIDATOR glslangValidator REQUIRED)
pkg_check_modules(draco REQUIRED IMPORTED_TARGET draco)
pkg_check_modules(stb REQUIRED IMPORTED_TARGET stb)
pkg_check_modules(webp REQUIRED IMPORTED_TARGET libwebp)

fold_test(assets LINKS fold_assets meshoptimizer::meshoptimizer OpenEXR::OpenEXR PkgConfig::draco PkgConfig::stb
    PkgConfig::webp)
target_compile_definitions(test_assets PRIVATE GLSLANG_VALIDATOR="${GLSLANG_VALIDATOR}")
