"""The accuracy and the speed of `gradeline similarity`."""
