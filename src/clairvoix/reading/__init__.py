"""What was read, how fluently, and whether it is fit to assess."""
