fold_layer(scene USES assets topology)
