//! Whether lips moved: an inaudible tone, and what its echo shows.
