fold_program(bench_load LINKS foldspace nlohmann_json::nlohmann_json)
