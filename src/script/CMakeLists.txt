find_package(nlohmann_json REQUIRED)
# Lua built as C++, whose errors unwind the engine's frames.
pkg_check_modules(lua REQUIRED IMPORTED_TARGET lua5.4-c++)

fold_layer(script USES runtime LINKS nlohmann_json::nlohmann_json PkgConfig::lua)
fold_embed(fold_script fold::script embedded_lua lua)
