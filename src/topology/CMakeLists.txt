fold_layer(topology USES core)
