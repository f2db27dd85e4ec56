mod files;
mod text;
mod values;
