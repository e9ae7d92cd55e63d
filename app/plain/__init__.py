"""The front that prints plain lines and reads typed ones."""
