fold_test(level LINKS fold_level nlohmann_json::nlohmann_json)
