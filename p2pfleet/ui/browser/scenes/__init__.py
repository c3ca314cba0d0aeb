"""What the page is sent for each screen, and what it may ask for there."""
