"""Pages to share or print. Each is one HTML file that needs no network."""
