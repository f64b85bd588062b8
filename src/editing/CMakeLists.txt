find_package(nlohmann_json REQUIRED)

fold_layer(editing USES level collision LINKS nlohmann_json::nlohmann_json)
