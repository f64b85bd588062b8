find_package(nlohmann_json REQUIRED)

fold_layer(editing USES script LINKS nlohmann_json::nlohmann_json)
