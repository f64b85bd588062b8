find_package(glm REQUIRED GLOBAL)
find_package(tl-expected REQUIRED GLOBAL)
find_package(fmt REQUIRED GLOBAL)
find_package(spdlog REQUIRED)
find_package(Threads REQUIRED GLOBAL)

add_library(fold_precompiled OBJECT math.cpp)
target_include_directories(fold_precompiled PRIVATE ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(fold_precompiled PRIVATE glm::glm tl::expected fmt::fmt)
target_precompile_headers(fold_precompiled PRIVATE ${FOLD_COMMON_HEADERS})
fold_warnings(fold_precompiled)

fold_layer(core LINKS spdlog::spdlog)
target_link_libraries(fold_core PUBLIC glm::glm tl::expected fmt::fmt Threads::Threads)
