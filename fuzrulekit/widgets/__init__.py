"""Controls wired to plots. No method logic lives here."""
