"""Every feature through every interface, on four data sets, listed by how near each comes to its limit."""
