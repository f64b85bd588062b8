pkg_check_modules(ENET REQUIRED IMPORTED_TARGET GLOBAL libenet)
pkg_check_modules(sodium REQUIRED IMPORTED_TARGET GLOBAL libsodium)
fold_layer(network USES topology LINKS PkgConfig::ENET PkgConfig::sodium)
