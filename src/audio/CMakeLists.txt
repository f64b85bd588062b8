pkg_check_modules(AUDIO REQUIRED IMPORTED_TARGET GLOBAL openal sndfile)
fold_layer(audio USES collision LINKS PkgConfig::AUDIO)
