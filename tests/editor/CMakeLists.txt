if(TARGET editor_widgets)
    fold_test(editor LINKS editor_widgets faulty_driver)
    add_dependencies(test_editor foldspace-editor)
endif()
