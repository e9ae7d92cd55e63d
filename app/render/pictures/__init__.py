"""Pictures: reading them safely, fitting them to cells, and the protocols for real pixels."""
