//! Tacit's sensors and recording formats: a device or a file in, a recording out.

pub mod audio;
pub mod cyton;
pub mod file;
pub mod keyboard;
pub mod sound_file;
pub mod table;
pub mod touch;
