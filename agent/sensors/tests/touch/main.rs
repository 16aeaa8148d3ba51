mod files;
mod protocols;
mod script;
mod strokes;
