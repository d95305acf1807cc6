"""Read the tables that users give, however they spell their columns and cells."""
