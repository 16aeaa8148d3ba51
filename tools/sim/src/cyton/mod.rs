//! A simulated Cyton on a pty, and the forearms that it records.
