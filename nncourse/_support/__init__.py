"""The plumbing that all the rest stands on. No lecture is about anything in here."""
