"""What a build puts into a run: for each model, how it is made and how it is opened."""
