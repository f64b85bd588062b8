pkg_check_modules(ENET REQUIRED IMPORTED_TARGET GLOBAL libenet)
fold_layer(network USES topology LINKS PkgConfig::ENET)
