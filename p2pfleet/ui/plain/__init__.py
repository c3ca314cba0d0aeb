"""Line mode, for screen readers, pipes and scripts: one flushed line for each event."""
