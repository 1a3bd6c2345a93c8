"""What a build puts into a run, a folder for each: `build.py` makes it, and `stored.py` opens it."""
