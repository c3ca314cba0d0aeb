"""The game as a page. Python holds the seat; the page draws a scene and sends back input."""
