find_package(nlohmann_json REQUIRED)

fold_layer(runtime USES level audio physics navigation network render ui LINKS nlohmann_json::nlohmann_json)
