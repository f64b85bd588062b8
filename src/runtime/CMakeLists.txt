find_package(nlohmann_json REQUIRED)

fold_layer(runtime USES level physics render LINKS nlohmann_json::nlohmann_json)
