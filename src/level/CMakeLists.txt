fold_layer(level USES scene)
