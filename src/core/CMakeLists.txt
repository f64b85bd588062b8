find_package(glm REQUIRED GLOBAL)
find_package(tl-expected REQUIRED GLOBAL)
find_package(fmt REQUIRED GLOBAL)
find_package(spdlog REQUIRED)
find_package(Threads REQUIRED GLOBAL)

fold_layer(core LINKS spdlog::spdlog)
target_link_libraries(fold_core PUBLIC glm::glm tl::expected fmt::fmt Threads::Threads)
