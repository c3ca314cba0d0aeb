"""What any front end shows and may do. It imports no toolkit, and draws nothing."""
