mod check;
mod locate;
mod write;
