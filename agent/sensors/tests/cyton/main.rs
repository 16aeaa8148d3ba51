mod framing;
mod text;
