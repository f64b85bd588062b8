# It links none of the libraries that it finds for the player.
add_executable(foldspace-launcher main.cpp)
target_include_directories(foldspace-launcher PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(foldspace-launcher PRIVATE ${CMAKE_DL_LIBS})
fold_warnings(foldspace-launcher)
add_dependencies(programs foldspace-launcher)
