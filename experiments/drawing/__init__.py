"""The numbers behind the explorer's pictures. The browser paints them."""
