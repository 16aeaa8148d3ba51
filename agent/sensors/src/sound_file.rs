//! WAV and FLAC files.
