"""Students ask for another look at one item of their feedback, and staff answer."""
