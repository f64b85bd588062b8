pkg_check_modules(bullet REQUIRED IMPORTED_TARGET GLOBAL bullet-float64)

fold_layer(collision USES scene LINKS PkgConfig::bullet)
fold_inline_freely(fold_collision)
