"""The published measurements that the default model is trained on."""
