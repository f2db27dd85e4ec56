mod corpus;
mod manifest;
mod matrix;
mod registry;
mod stored;
mod support;
