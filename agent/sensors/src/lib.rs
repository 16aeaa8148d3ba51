//! Tacit's sensors and recording formats: a device or a file in, a recording out.

pub mod file;
pub mod table;
pub mod touch;
