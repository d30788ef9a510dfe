"""What open thermodynamic databases say of phases, as model-labelled examples to train on."""
