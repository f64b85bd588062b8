fold_layer(physics USES collision LINKS PkgConfig::bullet)
fold_inline_freely(fold_physics)
