"""What the mapping reached and what it lost."""
