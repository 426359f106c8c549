"""Text tables and workbooks: from their bytes to features and labels."""
