"""The tuned engines. They decide how soon an answer comes, and never what it is."""
