fold_layer(scene USES assets topology LINKS ${CMAKE_DL_LIBS})
