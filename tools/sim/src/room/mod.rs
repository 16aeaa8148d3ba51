//! A simulated room with a sound card in it, and the people who speak there.
