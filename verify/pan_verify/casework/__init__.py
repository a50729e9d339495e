"""Questions about people's own documents."""
