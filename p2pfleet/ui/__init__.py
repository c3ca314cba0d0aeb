"""What people see: plain mode, and the full screen."""
