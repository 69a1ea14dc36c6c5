"""The .xlsx format: addresses, defined names, and reading and writing the XML. It knows nothing of LOF."""
