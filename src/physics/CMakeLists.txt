fold_layer(physics USES collision LINKS PkgConfig::bullet)
