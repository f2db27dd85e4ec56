mod corpus;
mod cucumber_json;
mod github;
mod junit;
mod markdown;
mod runners;
mod scenarios;
pub mod support;
