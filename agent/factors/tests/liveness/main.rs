mod air;
mod endpoint;
mod judge;
mod probe;
mod tone;
