# A program of its own, since a component that is registered stays so for the whole process.
if(NOT TARGET cli)
    return()
endif()

add_library(turret_library MODULE library/turret_library.cpp)
target_link_libraries(turret_library PRIVATE foldspace)
fold_warnings(turret_library)

fold_test(components LINKS foldspace nlohmann_json::nlohmann_json)
target_include_directories(test_components PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_compile_definitions(test_components PRIVATE
    FOLDSPACE_PROGRAM="$<TARGET_FILE:cli>" TURRET_LIBRARY="$<TARGET_FILE:turret_library>")
add_dependencies(test_components cli turret_library)
