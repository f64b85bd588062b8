find_package(nlohmann_json REQUIRED)

fold_layer(level USES scene LINKS nlohmann_json::nlohmann_json)
