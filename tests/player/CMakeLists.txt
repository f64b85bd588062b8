if(NOT FOLDSPACE_APPS)
    return()
endif()

fold_test(player LINKS foldspace_game fold_sdl)
target_include_directories(test_player PRIVATE ${PROJECT_SOURCE_DIR}/src)
add_dependencies(test_player cli player)
