find_package(nlohmann_json REQUIRED)

fold_layer(shipping USES script render ui LINKS nlohmann_json::nlohmann_json)

# Every exported game carries the engine's licence.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/LICENSE)
file(READ ${PROJECT_SOURCE_DIR}/LICENSE licence)
file(CONFIGURE OUTPUT own_licence.cpp @ONLY CONTENT
    "namespace fold::shipping {\n\nconst char* own_licence() {\n    return R\"text(@licence@)text\";\n}\n\n}\n")
target_sources(fold_shipping PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/own_licence.cpp)
