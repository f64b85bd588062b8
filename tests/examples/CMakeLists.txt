# The examples are projects of their own, which scripts/check_install runs. Here they get the warnings and the linter.
find_package(SDL2 REQUIRED)
add_library(examples OBJECT ${PROJECT_SOURCE_DIR}/examples/minimal/main.cpp ${PROJECT_SOURCE_DIR}/examples/game/main.cpp)
target_link_libraries(examples PRIVATE foldspace SDL2::SDL2)
fold_warnings(examples)

fold_test(showcase LINKS fold_runtime)
