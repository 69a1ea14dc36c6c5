"""The steps that every layout draws on. `lof` is LOF itself; the rest feed it or present it."""
