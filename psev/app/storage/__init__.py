"""What a workspace keeps on disk, and in which formats."""
