fold_program(bench_players LINKS fold_runtime)
target_include_directories(bench_players_objects PRIVATE ${PROJECT_SOURCE_DIR}/tests)
