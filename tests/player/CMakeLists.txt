if(NOT FOLDSPACE_APPS)
    return()
endif()

fold_test(player LINKS player_libraries)
target_sources(test_player PRIVATE "$<FILTER:$<TARGET_OBJECTS:player_objects>,EXCLUDE,/main\\.cpp>")
target_include_directories(test_player PRIVATE ${PROJECT_SOURCE_DIR}/apps)
add_dependencies(test_player cli player)
