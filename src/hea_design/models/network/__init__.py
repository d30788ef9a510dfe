"""The default model: networks that give the laws their constants, and its uncertainty."""
