mod diff;
mod matrix;
mod stored;
