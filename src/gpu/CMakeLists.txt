find_package(Threads REQUIRED)
find_package(Vulkan REQUIRED)
find_package(glslang REQUIRED CONFIG)
pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET libxxhash)
pkg_check_modules(zstd REQUIRED IMPORTED_TARGET libzstd)

fold_layer(gpu USES core LINKS glslang::glslang glslang::SPIRV glslang::glslang-default-resource-limits
    PkgConfig::xxhash PkgConfig::zstd)
target_link_libraries(fold_gpu PUBLIC Vulkan::Vulkan)
# glslang is built without the type information that this one of UndefinedBehaviorSanitizer's checks links against.
if(CMAKE_CXX_FLAGS_RELEASE MATCHES "sanitize=.*undefined")
    target_compile_options(fold_gpu PRIVATE -fno-sanitize=vptr)
endif()
