find_package(glm REQUIRED GLOBAL)
find_package(tl-expected REQUIRED GLOBAL)
find_package(fmt REQUIRED GLOBAL)
find_package(nlohmann_json REQUIRED GLOBAL)
find_package(spdlog REQUIRED)
find_package(TBB 2021 REQUIRED GLOBAL CONFIG)
find_package(Threads REQUIRED GLOBAL)
pkg_check_modules(utf8proc REQUIRED IMPORTED_TARGET libutf8proc)
pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET libxxhash)

add_library(fold_precompiled OBJECT math.cpp)
target_include_directories(fold_precompiled PRIVATE ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(fold_precompiled PRIVATE glm::glm tl::expected fmt::fmt)
target_precompile_headers(fold_precompiled PRIVATE ${FOLD_COMMON_HEADERS})
fold_warnings(fold_precompiled)

fold_layer(core APART pool.cpp LINKS spdlog::spdlog PkgConfig::utf8proc PkgConfig::xxhash)
target_link_libraries(fold_core PUBLIC glm::glm tl::expected fmt::fmt nlohmann_json::nlohmann_json Threads::Threads)

# ThreadSanitizer cannot see inside oneTBB's library, so it must not see the half that is in its headers either.
# `jobs.cpp` tells it of each hand-over instead.
target_link_libraries(fold_core PRIVATE TBB::tbb)
set_source_files_properties(pool.cpp PROPERTIES COMPILE_OPTIONS -fno-sanitize=thread SKIP_PRECOMPILE_HEADERS ON)
