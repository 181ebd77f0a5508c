"""Serves the submission plugins of Eclipse and BlueJ, in the protocol that Web-CAT gave them."""
