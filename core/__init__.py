"""What every layer shares: errors, settings, vocabularies, text tools, the table reader and the wire types."""
