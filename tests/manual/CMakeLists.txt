if(NOT FOLDSPACE_APPS)
    return()
endif()

include(extract_blocks.cmake)
file(GLOB pages CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/docs/*.md)
set(blocks ${CMAKE_CURRENT_BINARY_DIR}/blocks)
fold_extract_blocks(${blocks} ${pages} ${PROJECT_SOURCE_DIR}/README.md)
include_directories(${CMAKE_CURRENT_BINARY_DIR})

add_subdirectory(turrets)

# This block is a whole program.
add_executable(manual_walk walk/main.cpp)
target_link_libraries(manual_walk PRIVATE foldspace)
fold_warnings(manual_walk)

fold_test(manual LINKS foldspace_game fold_sdl Vulkan::Vulkan nlohmann_json::nlohmann_json)
target_sources(test_manual PRIVATE ../render/stage.cpp)
target_include_directories(test_manual PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_compile_definitions(test_manual PRIVATE FOLDSPACE_PROGRAM="$<TARGET_FILE:cli>" BLOCKS_FOLDER="${blocks}"
    TURRETS_LIBRARY="$<TARGET_FILE:turrets>" WALK_PROGRAM="$<TARGET_FILE:manual_walk>")
add_dependencies(test_manual cli player foldspace-editor turrets manual_walk)
