"""One view for each layout of page. A view makes the page's scene, and takes its gestures."""
