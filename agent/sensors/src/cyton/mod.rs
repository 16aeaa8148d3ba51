//! The OpenBCI Cyton: its packets, its files and the board itself.
