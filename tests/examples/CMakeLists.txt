# The examples are projects of their own, which scripts/check_install runs. Here they get the warnings and the linter.
add_library(examples OBJECT ${PROJECT_SOURCE_DIR}/examples/minimal/main.cpp ${PROJECT_SOURCE_DIR}/examples/game/main.cpp)
target_link_libraries(examples PRIVATE foldspace_game)
fold_warnings(examples)

fold_test(showcase LINKS fold_script)
