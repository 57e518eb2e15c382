"""What changes tiles as time passes: one kernel for each process, and their clock."""
