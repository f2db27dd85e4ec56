mod diff;
mod diff_inputs;
