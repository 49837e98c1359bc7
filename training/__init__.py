"""The scripts that fit the weights which the engine ships."""
