"""Plain-text tools that ingestion, the SQL functions and the model server share."""
